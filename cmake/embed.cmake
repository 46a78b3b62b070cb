# Writes the text file INPUT to OUTPUT as one raw string literal.
file(READ "${INPUT}" text)
file(WRITE "${OUTPUT}" "R\"embedded(${text})embedded\"\n")
