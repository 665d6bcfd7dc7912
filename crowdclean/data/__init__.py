"""Reading documents and word lists as people have them."""
