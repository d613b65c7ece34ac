package parser

import (
	"slices"
	"strings"
)

// refusals lists the statements of Hive that skep does not run, by their first words.
var refusals = []struct {
	feature, alternative string
	starts               []string
}{
	{"UPDATE", "rewrite the table or partition with INSERT OVERWRITE ... SELECT and a CASE", []string{"update"}},
	{"DELETE", "use INSERT OVERWRITE ... SELECT the rows to keep, TRUNCATE, or ALTER TABLE ... DROP PARTITION",
		[]string{"delete from"}},
	{"MERGE", "use INSERT OVERWRITE ... SELECT over a FULL JOIN", []string{"merge"}},
	{"grants and roles", "control access with the file permissions of skep's home", []string{
		"grant", "revoke", "create role", "drop role", "set role", "show grant", "show role", "show roles",
		"show current", "show principals"}},
	{"explicit locks", "remove the statement: each query reads a snapshot, and each write is atomic",
		[]string{"lock", "unlock", "show locks"}},
	{"indexes", "use partitions or a materialized view", []string{
		"create index", "drop index", "alter index", "show index", "show indexes", "show formatted"}},
	{"transactions", "remove the statement: each statement commits on its own, whole or not at all", []string{
		"start", "begin", "commit", "rollback", "abort", "set autocommit", "show transactions"}},
	{"background compactions", "ALTER TABLE ... COMPACT 'major' finishes before it returns", []string{"show compactions"}},
	{"EXPORT", "use INSERT OVERWRITE DIRECTORY", []string{"export"}},
	{"IMPORT", "use CREATE EXTERNAL TABLE or LOAD DATA", []string{"import"}},
	{"REPL DUMP, LOAD and STATUS", "copy tables with INSERT OVERWRITE DIRECTORY and LOAD DATA", []string{"repl"}},
	{"KILL QUERY", "press Ctrl-C, or cancel the query from its client", []string{"kill"}},
	{"COMPILE", "use CREATE TEMPORARY MACRO, or TRANSFORM with a script", []string{"compile"}},
	{"workload management", "set skep.workers and skep.memory", []string{
		"create resource", "alter resource", "drop resource", "show resource", "create trigger", "alter trigger",
		"drop trigger", "create pool", "alter pool", "drop pool", "enable workload", "disable workload"}},
}

// refuse fails if the statement that starts with these two words is one of the refusals.
func refuse(first token, second string) {
	start := first.text + " " + strings.ToLower(second)
	for _, refusal := range refusals {
		if slices.Contains(refusal.starts, first.text) || slices.Contains(refusal.starts, start) {
			unsupported(first, refusal.feature, refusal.alternative)
		}
	}
}
