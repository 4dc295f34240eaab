format: 1
selftest: "never"
