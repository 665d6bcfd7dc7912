"""A study's results as Python tables, charts, pages and exported files.

The report and the dashboard show the same sections: the report in one file, and the dashboard
one to a page.
"""
