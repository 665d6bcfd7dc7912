"""Where workers come from, where they are sent afterwards, and who is owed pay.

`links`, `admission` and `payments` serve every platform. The other modules are for studies that
recruit through Prolific's API: `prolific` makes the calls, `listing` creates and publishes the
study there, and `sync` opens places as the study needs workers.
"""
