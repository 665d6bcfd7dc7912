"""Running a study with simulated workers, once or over many settings."""
