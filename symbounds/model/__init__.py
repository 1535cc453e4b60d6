"""What a bound is: its parameters, setting, statement and source."""
