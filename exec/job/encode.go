package job

import (
	"encoding/gob"
	"io"
	"sync"
)

var register = sync.OnceFunc(func() {
	for _, value := range []interface{ describe() string }{
		new(Values), new(Read), new(Scan), new(Filter), new(Project), new(Limit), new(Expand), new(Generate), new(Aggregate), new(CombineSets), new(Join),
		new(KeyFilter), new(Sort), new(TopPerGroup), new(Window), new(Script), new(Shuffle), new(Write), new(Fork),
	} {
		gob.Register(value)
	}
})

// Encode writes the job for another process of the same version of skep.
func (j *Job) Encode(w io.Writer) error {
	register()
	return gob.NewEncoder(w).Encode(j)
}

// Decode reads what Encode wrote.
func Decode(r io.Reader) (*Job, error) {
	register()
	j := new(Job)
	return j, gob.NewDecoder(r).Decode(j)
}
