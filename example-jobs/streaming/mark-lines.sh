#!/bin/sh
# A Hadoop Streaming mapper that shows exactly what it receives: each line, in angle brackets.
LC_ALL=C exec sed 's/.*/<&>/'
