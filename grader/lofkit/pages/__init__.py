"""The pages that people read: feedback for students, and the class report."""
