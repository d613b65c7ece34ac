package logic

import (
	"github.com/skepdb/skep/internal/convert"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// The functions here that have no kernel compute only the arguments they need. Package expr runs them.
func conditions() []function.Function {
	return []function.Function{
		{Name: "and", Usage: "a AND b", Help: "FALSE if either is; else NULL if either is; else TRUE.", Scalar: bindConnective},
		{Name: "or", Usage: "a OR b", Help: "TRUE if either is; else NULL if either is; else FALSE.", Scalar: bindConnective},
		{Name: "not", Aliases: []string{"!"}, Usage: "NOT a", Help: "The opposite of a; NULL if a is.", Scalar: bindNot},
		{Name: "isnull", Usage: "x IS NULL", Help: "Whether x is NULL.", Scalar: bindIsNull(true)},
		{Name: "isnotnull", Usage: "x IS NOT NULL", Help: "Whether x is not NULL.", Scalar: bindIsNull(false)},
		{Name: "istrue", Usage: "x IS TRUE", Help: "Whether x is TRUE; never NULL.", Scalar: bindIs(1, true)},
		{Name: "isnottrue", Usage: "x IS NOT TRUE", Help: "Whether x is FALSE or NULL.", Scalar: bindIs(1, false)},
		{Name: "isfalse", Usage: "x IS FALSE", Help: "Whether x is FALSE; never NULL.", Scalar: bindIs(0, true)},
		{Name: "isnotfalse", Usage: "x IS NOT FALSE", Help: "Whether x is TRUE or NULL.", Scalar: bindIs(0, false)},
		{
			Name: "when", Aliases: []string{"case", "if"}, Usage: "CASE [x] WHEN a THEN b ... [ELSE c] END, or if(a, b, c)",
			Help: "The result of the first condition that is true, or of the first value that equals x; else c or NULL.", Scalar: bindCase,
		},
		{Name: "coalesce", Aliases: []string{"nvl"}, Usage: "coalesce(a, b, ...)", Help: "The first argument that is not NULL.", Scalar: bindCoalesce},
		{Name: "nullif", Usage: "nullif(a, b)", Help: "NULL if a equals b, else a.", Scalar: bindNullIf},
		{
			Name: "raise_error", Usage: "raise_error(message)", Help: "Fails the statement with the message.", Volatile: true,
			Scalar: function.Lift1(function.String, function.Boolean.As(types.Void), func(message []byte) (bool, bool) {
				fault.Raisef("%s", message)
				return false, false
			}),
		},
	}
}

func checkBoolean(c *function.Call, i int) error {
	if kind := c.Args[i].Type.Kind; kind != types.KindBoolean && kind != types.KindVoid {
		return c.WrongType(i, "boolean")
	}
	return nil
}

func booleans(c *function.Call, least, most int) (function.Signature, error) {
	signature := function.Signature{Params: repeat(types.Boolean, len(c.Args)), Result: types.Boolean}
	for i := range c.Args {
		if err := checkBoolean(c, i); err != nil {
			return signature, err
		}
	}
	return signature, c.CheckCount(least, most)
}

func bindConnective(c *function.Call) (*function.Scalar, error) {
	signature, err := booleans(c, 2, function.Unlimited)
	return &function.Scalar{Signature: signature, SeesNulls: true}, err
}

func bindNot(c *function.Call) (*function.Scalar, error) {
	signature, err := booleans(c, 1, 1)
	return predicate(signature, func(args []*vector.Vector, rows []int32) []int32 {
		return simd.SelectRange(rows, args[0].Ints(), 0, 0)
	}), err
}

func bindIsNull(want bool) func(*function.Call) (*function.Scalar, error) {
	return func(c *function.Call) (*function.Scalar, error) {
		scalar := predicate(function.Signature{}, func(args []*vector.Vector, rows []int32) []int32 {
			if nulls := args[0].Nulls(); nulls != nil || want {
				return vector.Where(rows, nulls, want)
			}
			return vector.Sequence(rows, 0, args[0].Len())
		})
		scalar.SeesNulls = true
		return scalar, c.CheckCount(1, 1)
	}
}

func bindIs(word int64, want bool) func(*function.Call) (*function.Scalar, error) {
	return func(c *function.Call) (*function.Scalar, error) {
		signature, err := booleans(c, 1, 1)
		return &function.Scalar{Signature: signature, SeesNulls: true, Kernel: func(args []*vector.Vector, out *vector.Vector) {
			for i, w := range args[0].Ints() {
				out.Ints()[i] = vector.Bit((w == word && !args[0].IsNull(i)) == want)
			}
		}}, err
	}
}

func bindCase(c *function.Call) (*function.Scalar, error) {
	least, most := 2, function.Unlimited
	if c.Name == "if" {
		least, most = 3, 3
	}
	if err := c.CheckCount(least, most); err != nil {
		return nil, err
	}
	isCondition := func(i int) bool { return i%2 == 0 && i < len(c.Args)-1 }
	var results []*types.Type
	for i, arg := range c.Args {
		if !isCondition(i) {
			results = append(results, arg.Type)
		} else if err := checkBoolean(c, i); err != nil {
			return nil, err
		}
	}
	t, err := unify(c, results, types.Common)
	params := repeat(t, len(c.Args))
	for i := range params {
		if isCondition(i) {
			params[i] = types.Boolean
		}
	}
	return &function.Scalar{Signature: function.Signature{Params: params, Result: t}, SeesNulls: true}, err
}

func bindCoalesce(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckCount(1, function.Unlimited); err != nil {
		return nil, err
	}
	t, err := unify(c, c.Types(), types.Common)
	return &function.Scalar{Signature: function.Signature{Params: repeat(t, len(c.Args)), Result: t}, SeesNulls: true}, err
}

func bindNullIf(c *function.Call) (*function.Scalar, error) {
	signature, err := compared(c, 2, true)
	if err != nil {
		return nil, err
	}
	casts, operands := make([]*function.Scalar, 2), []*vector.Vector{{}, {}}
	for i, arg := range c.Args {
		if casts[i], err = convert.New(arg.Type, signature.Params[i], signature.Conversion, c.Env); err != nil {
			return nil, err
		}
	}
	same := comparer{wanted: equal}
	var rows []int32
	return &function.Scalar{Signature: function.Signature{Result: c.Args[0].Type}, SeesNulls: true, Kernel: func(args []*vector.Vector, out *vector.Vector) {
		for i, cast := range casts {
			cast.Run(args[i:i+1], out.Len(), operands[i])
		}
		out.Alias(args[0])
		rows = vector.Resize(rows, out.Len())
		for _, row := range vector.Without(vector.Without(same.choose(operands, rows), operands[0].Nulls()), operands[1].Nulls()) {
			out.SetNull(int(row))
		}
	}}, nil
}
