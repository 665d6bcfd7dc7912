"""Charts, pages and exported files. The report and the dashboard are the same sections."""
