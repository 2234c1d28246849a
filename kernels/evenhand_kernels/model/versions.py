"""The stated version of what each part of the machinery does. It is part of the name of all that is stored.

Raise one when that part gives other results for the same game and seed. What was stored is then made again.
tests/kernels/test_versions.py holds recorded rows, and fails until the version and the record agree.
"""

PLAY = 1  # the language, the toolkit, the driver, the columns, and the bots that neither search nor learn
SEARCH = 1
LEARNED = 3  # how that bot plays with given weights
LEARNING = 3
EXPERIMENTS = 2
