"""Model workers: a chat model that reads the workers' pages and fills in their forms."""
