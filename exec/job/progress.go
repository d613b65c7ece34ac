package job

// Progress is how far a statement has got.
type Progress struct {
	Stages []StageProgress // of its job, while that runs
	// Copied is how many bytes a dfs command has copied, of ToCopy, which is 0 if it is not known.
	Copied, ToCopy int64
}

// StageProgress is how far a stage has got. It has no tasks until it starts.
type StageProgress struct {
	Reduces     bool
	Done, Tasks int
	Rows        int64 // read by the tasks that are done
}
