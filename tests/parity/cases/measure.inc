{"histogram", .sparse = true},
{"stats", true},
{"compare noise", .sparse = true},
{"compare noise --fuzz 60% --ignore-hidden --metric differing_pixels", true},
