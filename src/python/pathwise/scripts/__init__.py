"""Files whose top level is a program."""
