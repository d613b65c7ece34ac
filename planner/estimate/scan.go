package estimate

import (
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/planner/plan"
)

// sampledFiles is how many of a table's files are asked for statistics.
const sampledFiles = 8

// denseSpan is the most integers for each value of a column that counts as dense.
const denseSpan = 8

// keyShare is how many distinct values a row a column needs to pass for a key, since counts are estimates.
const keyShare = 0.9

func (e *Estimate) scan(n *plan.Node) {
	samples, scale := sample(n.Scan)
	var sampledRows float64
	for _, s := range samples {
		sampledRows += float64(s.Rows)
	}
	e.Rows = sampledRows * scale
	for i, c := range n.Defines {
		switch source := n.Scan.Columns[n.Picks[i]]; source.Origin {
		case job.PartitionKey:
			e.columns[c.Index] = Column{Distinct: float64(len(n.Scan.Parts)), Measured: true}
		case job.Stored:
			e.columns[c.Index] = merge(samples, source.Index, sampledRows, scale)
		}
	}
}

// sample returns the statistics of evenly spaced files, and how many times larger the table is than they are.
func sample(scan *plan.TableScan) (samples []format.Statistics, scale float64) {
	count := 0
	for _, files := range scan.Files {
		count += len(files)
	}
	var all, sampled float64
	i, stride := 0, (count+sampledFiles-1)/sampledFiles
	for part, files := range scan.Files {
		for _, file := range files {
			all += float64(file.Size)
			// A file that cannot be described is for the task that reads it to report.
			if i++; (i-1)%stride == 0 {
				if s, err := scan.Table.Storage.Describe(scan.Parts[part].Spec, file); err == nil {
					samples, sampled = append(samples, s), sampled+float64(file.Size)
				}
			}
		}
	}
	return samples, all / max(sampled, 1)
}

func merge(samples []format.Statistics, index int, rows, scale float64) Column {
	unknown := Column{Distinct: rows * scale}
	c := Column{Bounded: true, Measured: true}
	var sum, widest float64
	for i, s := range samples {
		if index >= len(s.Columns) {
			return unknown
		}
		own := s.Columns[index]
		if i == 0 {
			c.Least, c.Greatest = float64(own.Least), float64(own.Greatest)
		}
		c.Least, c.Greatest = min(c.Least, float64(own.Least)), max(c.Greatest, float64(own.Greatest))
		c.Bounded, c.Measured = c.Bounded && own.Bounded, c.Measured && own.Distinct > 0
		c.NullShare += float64(own.Nulls) / max(rows, 1)
		c.Distinct, sum = max(c.Distinct, float64(own.Distinct)), sum+float64(own.Distinct)
		widest = max(widest, float64(own.Greatest)-float64(own.Least)+1)
	}
	span := c.Greatest - c.Least + 1
	switch {
	case len(samples) == 0:
		return unknown
	case !c.Measured:
		c.Distinct = unknown.Distinct
	case sum > rows/2:
		// Values that hardly repeat within a file are taken not to repeat between files.
		c.Distinct = sum * scale
	case c.Bounded:
		c.Distinct = min(c.Distinct*span/widest, sum*scale)
	}
	if c.Bounded {
		c.Distinct, c.Measured = min(c.Distinct, span), true
	}
	c.Dense = c.Bounded && c.Distinct*denseSpan > span
	c.IsKey = c.Measured && c.Distinct > keyShare*rows*scale
	return c
}
