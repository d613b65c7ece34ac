package parser

import (
	"testing"

	"github.com/skepdb/skep/parser/ast"
)

func TestCreateAndDrop(t *testing.T) {
	const one = "Query{Body:Select{Items:[Item{Expr:1}]}}"
	checkTrees(t, Parse, map[string]string{
		"create schema if not exists D location 'p' comment 'c'":  "CreateDatabase{Ident:d IfNotExists Comment:c Location:p}",
		"create temporary external table d.t like u location 'p'": "CreateTable{Table:d.t Temporary External Location:p Like:u}",
		"create table t partitioned by (p) as select 1":           "CreateTable{Table:t PartitionedBy:[Column{Name:p}] Query:" + one + "}",
		"create table t (check int default -1 not null disable rely comment 'c', " +
			"constraint f foreign key (check) references u (k) not enforced)": "CreateTable{Table:t " +
			"Columns:[Column{Name:check Type:int Comment:c}] Constraints:[" +
			"Constraint{Kind:DEFAULT Columns:[check] Expr:negative(1) Text:-1} Constraint{Kind:NOT NULL Columns:[check] Disabled Rely} " +
			"Constraint{Name:f Kind:FOREIGN KEY Columns:[check] Parent:u ParentColumns:[k] Disabled}]}",
		"create table t clustered by (a) sorted by (a desc) into 2 buckets skewed by (a, b) on ((1, 'x')) stored as directories " +
			"row format delimited fields terminated by ',' map keys terminated by '=' stored as textfile": "CreateTable{Table:t " +
			"Buckets:Buckets{Columns:[a] SortedBy:[SortColumn{Ident:a Descending}] Count:2} Skew:Skew{Columns:[a b] Values:[[1 x]] Directories} " +
			"Storage:Storage{RowFormat:RowFormat{Properties:map[field.delim:, mapkey.delim:= serialization.format:,]} " +
			"FileFormat:FileFormat{Name:textfile}}}",
		"create or replace view v (a comment 'c') as SELECT  1 -- end": "CreateView{View:v OrReplace Columns:[Column{Name:a Comment:c}] " +
			"Query:" + one + " Text:SELECT  1}",
		"create materialized view v disable rewrite location 'p' as select 1": "CreateView{View:v Materialized Query:" + one +
			" Text:select 1 DisableRewrite Location:p}",
		"create temporary macro m(x int) (x)*2":              "CreateMacro{Ident:m Parameters:[Column{Name:x Type:int}] Body:*(x 2) Text:(x)*2}",
		"create function d.f as 'C' using jar 'a', file 'b'": "CreateFunction{Ident:d.f Class:C}",
		"drop database if exists d cascade":                  "DropDatabase{Ident:d IfExists Cascade}",
		"drop materialized view v":                           "DropTable{Kind:MATERIALIZED VIEW Table:v}",
		"drop table if exists t purge":                       "DropTable{Kind:TABLE Table:t IfExists Purge}",
		"drop temporary macro m":                             "DropMacro{Ident:m}",
		"drop temporary function if exists f":                "DropFunction{Ident:f Temporary IfExists}",
	})
}

func TestAlterTable(t *testing.T) {
	const p1 = "[PartitionValue{Column:p Op:= Value:1}]"
	action := func(text string) (ast.Action, error) {
		s, err := Parse("alter table t " + text)
		if err != nil {
			return nil, err
		}
		return s.(*ast.AlterTable).Action, nil
	}
	checkTrees(t, action, map[string]string{
		"rename to d.u": "Rename{To:d.u}",
		"partition (p=2) rename to partition (p=1)":          "RenamePartition{To:" + p1 + "}",
		"set tblproperties ('K'='v')":                        "SetProperties{Properties:map[K:v]}",
		"unset tblproperties if exists ('a', 'b')":           "UnsetProperties{Keys:[a b] IfExists}",
		"set serde 'S' with serdeproperties ('k'='v')":       "SetSerde{Serde:S Properties:map[k:v]}",
		"set fileformat inputformat 'I' outputformat 'O'":    "SetFileFormat{Format:FileFormat{InputFormat:I OutputFormat:O}}",
		"partition (p=1) set location 'x'":                   "SetLocation{Location:x}",
		"replace columns (a int) cascade":                    "AddColumns{Columns:[Column{Name:a Type:int}] Replace Cascade}",
		"change column a b int comment 'c' after d restrict": "ChangeColumn{Old:a New:Column{Name:b Type:int Comment:c} After:d}",
		"partition column (p int)":                           "ChangePartitionColumn{Column:Column{Name:p Type:int}}",
		"add if not exists partition (p=1) location 'x' partition (p=1)": "AddPartitions{Partitions:[NewPartition{Spec:" + p1 +
			" Location:x} NewPartition{Spec:" + p1 + "}] IfNotExists}",
		"drop partition (p=1), partition (p!='a') purge": "DropPartitions{Specs:[" + p1 + ` [PartitionValue{Column:p Op:<> Value:"a"}]] Purge}`,
		"exchange partition (p=1) with table u":          "ExchangePartition{Spec:" + p1 + " From:u}",
		"into 3 buckets":                                 "SetBuckets{Buckets:Buckets{Count:3}}",
		"not clustered":                                  "SetBuckets{}",
		"not skewed":                                     "SetSkew{}",
		"add constraint c check (a > 0)":                 "AddConstraint{Constraint:Constraint{Name:c Kind:CHECK Expr:>(a 0) Text:a > 0}}",
		"drop constraint c":                              "DropConstraint{Name:c}",
		"compact 'MAJOR' and wait":                       "Compact{Kind:major}",
		"concatenate":                                    "Compact{}",
		"touch partition (p=1)":                          "Touch{}",
		"update columns cascade":                         "UpdateColumns{Cascade}",
		"set skewed location (1='x', (2, 3)='y')":        "Tune{Clause:SET SKEWED LOCATION}",
		"update statistics for column a set ('k'='v')":   "Tune{Clause:UPDATE STATISTICS FOR COLUMN}",
	})
}

func TestUtilities(t *testing.T) {
	checkTrees(t, Parse, map[string]string{
		"alter database d set owner role r":                 "AlterDatabase{Ident:d Owner:SetOwner{Kind:ROLE Name:r}}",
		"alter materialized view v rebuild":                 "AlterTable{Kind:MATERIALIZED VIEW Table:v Action:Rebuild{}}",
		"alter table t recover partitions":                  "Msck{Table:t Repair Add}",
		"msck repair table t sync partitions":               "Msck{Table:t Repair Add Drop}",
		"load data local inpath 'p' overwrite into table t": "Load{Path:p Local Overwrite Table:t}",
		"truncate t": "Truncate{Table:t}",
		"explain analyze table t compute statistics for columns a": "Explain{Statement:Analyze{Table:t ForColumns Columns:[a]}}",
		"explain vectorization only extended analyze use default":  "Explain{Analyze Extended Statement:Use{Ident:default}}",
		"show schemas":                      "Show{Kind:DATABASES Pattern:*}",
		"show tables in d like 'a*'":        "Show{Kind:TABLES Database:d Pattern:a*}",
		"show columns from t from d 'a*'":   "Show{Kind:COLUMNS Table:d.t Pattern:a*}",
		"show functions 'a.*'":              "Show{Kind:FUNCTIONS Pattern:a.* Regex}",
		"show tblproperties t ('k')":        "Show{Kind:TBLPROPERTIES Table:t Pattern:* Key:k}",
		"show create table t":               "Show{Kind:CREATE TABLE Table:t Pattern:*}",
		"desc extended":                     "Describe{Table:extended}",
		"describe formatted d.t a.$elem$.b": "Describe{Formatted Table:d.t Column:[a $elem$ b]}",
		"describe function extended !=":     "DescribeFunction{Ident:!= Extended}",
		"describe database d":               "DescribeDatabase{Ident:d}",
		"describe 'a.csv'":                  "DescribeQuery{Query:Query{Body:Select{Items:[Item{Expr:Star{}}] From:File{Path:a.csv}}} File:File{Path:a.csv}}",
		"/* c */ SET hivevar:A = it's a=b":  "Set{Key:hivevar:A Value:it's a=b Assign}",
		"set role = x":                      "Set{Key:role Value:x Assign}",
		"set -v":                            "Set{}",
		"reset -d a":                        "Reset{Keys:[a]}",
		"dfs -ls /a/* #b":                   "Dfs{Text:-ls /a/* #b}",
		"source 'a b.sql'":                  "RunScript{Path:a b.sql}",
		"!echo 'a":                          "Shell{Command:echo 'a}",
		"ADD FILES /a.py 'b c'":             "Resource{Verb:add Kind:file Paths:[/a.py b c]}",
		"exit":                              "Quit{}",
	})
}
