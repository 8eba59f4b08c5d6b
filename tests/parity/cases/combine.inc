{"composite 4 --at -3+2"},
{"composite 1 --gravity center", true},
{"composite noise", true},
