# Turns the JSON of go test and cargo back into what they print without it.

function text_of(key,    text, parts, count, place, result) {
  if (!match($0, "\"" key "\":\"")) return ""
  count = split(substr($0, RSTART + RLENGTH), parts, /\\\\/)
  for (place = 1; place <= count; place++) {
    text = parts[place]
    gsub(/\\"/, "\001", text)
    if (sub(/".*/, "", text)) count = place
    gsub(/\001/, "\"", text)
    gsub(/\\n/, "\n", text)
    gsub(/\\t/, "\t", text)
    gsub(/\\u003c/, "<", text)
    gsub(/\\u003e/, ">", text)
    gsub(/\\u0026/, "\\&", text)
    result = result (place > 1 ? "\\" : "") text
  }
  return result
}

/^\{"reason":"/ {
  printf "%s", text_of("rendered")
  next
}

/^\{"(Time|Action|ImportPath)":"/ {
  action = text_of("Action")
  output = text_of("Output")
  name = text_of("Test")
  test = text_of("Package") " " name
  if (verbose || name == "") {
    if (verbose || output != "PASS\n") printf "%s", output
  } else if (action == "output") {
    if (output !~ /^=== /) held[test] = held[test] output
  } else if (action == "pass" || action == "skip" || action == "fail") {
    if (action == "fail") printf "%s", held[test]
    delete held[test]
  }
  next
}

{ print }

END { for (test in held) printf "%s", held[test] }
