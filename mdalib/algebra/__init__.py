"""Matrix algebra in which interchangeable microbes are computed once.

Most microbes share their profile with others: HMDAD's 292 have 74 between them. A `Merged` array holds one row or
column for each such group, and behaves as the whole array would. So a method is written in plain NumPy, and runs
unchanged on either. Only this folder looks inside.
"""
