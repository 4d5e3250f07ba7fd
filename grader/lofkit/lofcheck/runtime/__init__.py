"""What runs beside a student's code, in a notebook or a worker. It knows no right answer."""
