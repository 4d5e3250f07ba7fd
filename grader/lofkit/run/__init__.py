"""Running a student's code in a confined worker."""
