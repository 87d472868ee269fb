# Decides from a tool call's JSON whether it may need a reminder. It prints one of:
#   ignore   the call is none of ours
#   node     it may need one, or this script cannot tell
#   quiet    it needs none. Then follow the call log's path, the line for it, the index's path and the watched paths.
# It reads the context's filter (src/hooks/context-files.ts) and the index (src/brief/reminders/shell-lines.ts), and
# follows src/agents/tool-call.ts, shell-commands.ts and call-log.ts. Only POSIX awk is used.

{ payload = NR == 1 ? $0 : payload " " $0 }

END {
  # A payload that was cut short is malformed.
  if (substr(payload, length(payload) - 9) !~ /[}][ \r]*$/) answer("ignore")
  # Once escaped backslashes and quotes are gone, a string ends at the next quote.
  json = substr(payload, 1, 262144)
  gsub(/\\\\/, "/", json)
  gsub(/\\"/, "\001", json)

  session = field(json, "parentAgentId|parent_agent_id")
  if (session == "") session = field(json, "session_id|sessionId|conversation_id")
  if (session == "") answer("node")
  subagent = field(json, "agent_id|agentId")
  gsub(/[^A-Za-z0-9_-]/, "_", session)
  gsub(/[^A-Za-z0-9_-]/, "_", subagent)
  stem = ENVIRON["MEMNYX_STATE"] "/agents/" session "/" (subagent == "" ? "main" : "sub-" subagent)

  if (!read_filter(stem ".filter")) answer("node")
  if (setting["off"] || setting["ignore"] == ENVIRON["MEMNYX_FOR"]) answer("ignore")
  if (!read_index(setting["index"])) answer("node")
  read_log(stem ".calls")

  folder = from_top(field(json, "cwd") "/")
  if (folder == OUTSIDE) answer("node")
  for (path in nested) if (index(folder "/", path "/") == 1) answer("node")

  tool = field(json, "tool_name|toolName")
  if (tool ~ /memnyx/ || tool == setting["subagent-tool"]) answer("node")
  line = "."
  if (match(json, /[{,] *"(tool_input|toolArgs)" *: *"/)) answer("node")
  input = match(json, /[{,] *"(tool_input|toolArgs)" *:/) ? substr(json, RSTART) : ""
  if (input == "") answer("node")
  path = is_one_of(tool, setting["file-tools"]) ? field(input, "file_path|filePath|notebook_path|path") : ""
  if (path != "") look_at(folder, path)
  else if (is_one_of(tool, setting["shell-tools"] "|" setting["file-tools"])) look_at_command(field(input, "command|patchText|input"))
  if (has_new_file && !has_visited_file && names_entry(tolower(substr(input, 1, 80000)))) answer("node")

  printf "quiet\n%s\n%s\n%s\n%s", stem ".calls", line, setting["index"], watched
}

BEGIN {
  OUTSIDE = "\002"
  for (code = 48; code < 123; code++) code_of[sprintf("%c", code)] = code
}

function answer(word) {
  print word
  exit
}

# The first string that has one of these keys.
function field(text, keys) {
  if (!match(text, "[{,] *\"(" keys ")\" *: *\"")) return ""
  text = substr(text, RSTART + RLENGTH)
  return index(text, "\"") ? substr(text, 1, index(text, "\"") - 1) : text
}

function is_one_of(word, list) {
  return word != "" && index("|" list "|", "|" word "|") > 0
}

function read_filter(file,    row, part) {
  while ((getline row < file) > 0) {
    if (row == "end") return 1
    split(row, part, "\t")
    if (part[1] == "spent") spent[part[2]] = 1
    else if (part[1] == "visited") visited[part[2]] = 1
    else if (part[1] == "root") roots[part[2]] = 1
    else setting[part[1]] = part[2]
  }
  return 0
}

function read_index(file,    row, part) {
  if (file == "" || (getline row < file) <= 0 || index(row, "memnyx-triggers 1 " setting["generation"] "\t") != 1) return 0
  while ((getline row < file) > 0) {
    if (row == "end") return 1
    if (substr(row, 1, 6) == "paths\t") paths = row
    else if (substr(row, 1, 4) == "ids\t") ids = row
    else {
      split(row, part, "\t")
      if (part[1] == "watch") watched = watched part[2] "\n"
      else if (part[1] == "nested") nested[part[2]] = 1
      else if (part[1] == "series") series = series (series == "" ? "" : "|") part[2]
      else if ((part[1] ":" part[2]) in spent) continue
      else if (part[1] == "name") names[part[2]] = 1
      else if (part[1] == "glob") globs[part[3]] = 1
      else if (part[1] == "when") errors[part[2]] = part[3]
      else return 0
    }
  }
  return 0
}

# Counts the calls, this one included, and notes how each command last ended.
function read_log(file,    row, part) {
  for (calls = 1; (getline row < file) > 0; calls++) if (split(row, part, "\t") > 1) last_end[part[2]] = part[1]
}

# An absolute path from the top of the work tree, or OUTSIDE.
function from_top(path,    root) {
  for (root in roots) if (index(path, root "/") == 1) return normal(substr(path, length(root) + 2))
  return OUTSIDE
}

function normal(path,    part, kept, count, depth, at) {
  count = split(path, part, "/")
  for (at = 1; at <= count; at++) {
    if (part[at] == ".." && depth-- == 0) return OUTSIDE
    if (part[at] != ".." && part[at] != "." && part[at] != "") kept[++depth] = part[at]
  }
  path = ""
  for (at = 1; at <= depth; at++) path = path (at > 1 ? "/" : "") kept[at]
  return path
}

function resolved(base, path) {
  if (path ~ /^(\/|[A-Za-z]:)/) return from_top(path "/")
  return base == OUTSIDE ? OUTSIDE : normal(base "/" path)
}

function is_cited(path) {
  return index(paths, "\t" path "\t") && !(("path:" path) in spent)
}

function look_at(base, path,    pattern, depth) {
  if (calls < setting["files-from"] + 0) return
  if (index(path, "\\u")) answer("node")
  path = resolved(base, path)
  if (path == OUTSIDE || path == "") return
  if (path in visited) {
    has_visited_file = 1
    return
  }
  has_new_file = 1
  if (is_cited(path)) answer("node")
  for (pattern in globs) if (path ~ pattern) answer("node")
  for (depth = 0; sub(/\/[^\/]*$/, "", path); depth++) if ((depth == 0 || index(path, "/")) && is_cited(path)) answer("node")
}

function look_at_command(command,    rest, failed, sum, at, letters) {
  if (command ~ /memnyx (brief|start|recall|why|remember)/) answer("node")
  gsub(/\\n/, "\n", command)
  gsub(/\\[tr]/, " ", command)
  for (rest = "\n" command; match(rest, /\n[*][*][*] ((Add|Update|Delete) File|Move to): [^\n]*/); ) {
    path = substr(rest, RSTART, RLENGTH)
    rest = substr(rest, RSTART + RLENGTH)
    sub(/^[^:]*: */, "", path)
    sub(/ *$/, "", path)
    look_at(folder, path)
  }
  if (index(command, "*** Begin Patch") == 1) return
  command = substr(command, 1, 4000)
  read_words(command)

  failed = setting["failed"] == "" ? "unknown" : payload ~ setting["failed"] ? "yes" : "no"
  if (failed == "yes" || ((label != "" || command ~ /^git /) && (failed == "unknown" || index(command, "|")))) look_for_errors()

  letters = command
  gsub(/\\u....|\\[bf]|[^A-Za-z0-9]/, "", letters)
  for (at = 1; at <= length(letters); at++) sum = (sum * 131 + code_of[substr(letters, at, 1)]) % 2147483647
  sum = sprintf("%.0f", sum)
  if (revert != "" && failed != "yes") line = "reverted\t" sum "\t" revert
  else if (label != "" && failed == "yes") line = "failed\t" sum "\t" label
  else if (label != "" && failed == "no" && last_end[sum] == "failed") line = "passed\t" sum "\t" label
}

# Splits a command line into simple commands and their words.
function read_words(command,    token, is_first_line) {
  gsub(/>&/, "> ", command)
  working_folder = folder
  word_count = 0
  for (is_first_line = 1; match(command, "[;|&()<>\n]|('[^']*'|\001[^\001]*\001|[^ ;|&()<>\n'\001])+"); ) {
    token = substr(command, RSTART, RLENGTH)
    command = substr(command, RSTART + RLENGTH)
    if (token ~ /^[;|&()\n]$/) {
      end_simple_command(is_first_line)
      if (token == "\n") is_first_line = 0
    } else if (word_count > 0 || token !~ /^[A-Za-z0-9_]+=/) {
      gsub("['\001]", "", token)
      word[++word_count] = token
    }
  }
  end_simple_command(is_first_line)
}

function end_simple_command(is_first_line,    at, all, second) {
  if (word_count == 0) return
  second = word_count > 1 ? word[2] : ""
  if (word[1] == "cd") working_folder = resolved(working_folder, second)
  all = word[1]
  for (at = 2; at <= word_count; at++) {
    all = all " " word[at]
    if ((word[at - 1] == ">" || is_one_of(word[1], setting["file-programs"])) && word[at] !~ /^([-<>]|$)/) look_at(working_folder, word[at])
  }
  if (revert == "" && all ~ setting["reverting"] && all !~ setting["not-reverting"]) revert = word[1] " " second
  if (label == "" && is_first_line && length(word[1]) <= 60 && word[1] ~ /^[A-Za-z0-9_.\/-]+$/ && !is_one_of(word[1], setting["lookup-programs"]))
    label = word[1] (second ~ setting["label-word"] && length(second) <= 20 ? " " second : "")
  word_count = 0
}

# An output may wrap an error's text, or colour its parts, so this only asks for each of its words.
function look_for_errors(    text, output, part, count) {
  if (calls < setting["failures-from"] + 0) return
  for (text in errors) {
    if (output == "") output = tolower(payload)
    for (count = split(errors[text], part, " "); count > 0 && index(output, part[count]); ) count--
    if (count == 0) answer("node")
  }
}

# Whether what the call read or wrote has an entry's id or a record's name.
function names_entry(text,    token, count, at, name, step, steps, rest, number) {
  gsub(/\\[nrt]/, " ", text)
  count = split(text, token, /[^a-z0-9_.\/-]+/)
  for (at = 1; at <= count; at++) {
    name = token[at]
    if (length(name) < 3) continue
    sub(/[.\/-]+$/, "", name)
    if (name in names) return 1
    if (length(name) == 10 && name !~ /[^0-9a-f]/ && index(ids, "\t" name "\t") && !(("id:" name) in spent)) return 1
    steps = index(name, "/") ? split(name, step, "/") : 0
    if (steps && (step[steps] in names || (step[steps - 1] "/" step[steps]) in names)) return 1
  }
  for (rest = text; series != "" && match(rest, "(" series ")s?[-_ #]*[0-9]+( ?/ ?[0-9]+)*"); ) {
    name = substr(rest, RSTART, RLENGTH)
    rest = substr(rest, RSTART + RLENGTH)
    count = split(name, number, /[^0-9]+/)
    match(name, "^(" series ")")
    name = substr(name, 1, RLENGTH)
    for (at = 1; at <= count; at++) if (number[at] != "" && (name "-" (number[at] + 0)) in names) return 1
  }
  return 0
}
