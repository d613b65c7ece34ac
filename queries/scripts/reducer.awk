# Adds up the counts of each run of one word.
NR > 1 && $1 != word { print word "\t" total; total = 0 }
{ word = $1; total += $2 }
END { if (NR > 0) print word "\t" total }
