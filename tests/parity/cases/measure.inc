{"histogram", .sparse = true},
{"stats", true},
{"compare noise", .sparse = true},
