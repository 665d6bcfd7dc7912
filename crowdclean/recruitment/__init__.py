"""Where workers come from, where they are sent afterwards, and who is owed pay.

`links`, `invitations`, `admission`, `payments` and `listing_record` serve every platform. The other
modules are for studies that recruit through Prolific's API: `prolific` makes the calls, `listing`
creates and publishes the study there, and `submissions` reads who takes part. `sync` opens as many
places as `demand` asks for, unless `halts` finds that the researcher has halted the study.
"""
