"""What holds only while a student's work is marked."""
