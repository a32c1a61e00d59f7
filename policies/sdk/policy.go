package sdk

import (
	"encoding/json/v2"
	"fmt"
)

// A Policy answers one question. It must depend on nothing but its input: the
// hub runs several copies of a module, and may ask the same question twice.
type Policy func(Input) Output

// Answer runs the policy on an encoded Input and encodes its Output. It ignores
// facts it does not know, so a module keeps working when the hub adds some.
func (p Policy) Answer(question []byte) ([]byte, error) {
	var in Input
	if err := json.Unmarshal(question, &in); err != nil {
		return nil, fmt.Errorf("reading the question: %w", err)
	}
	if in.ABI != ABI {
		return nil, fmt.Errorf("the hub speaks policy ABI %d, and this module %d", in.ABI, ABI)
	}
	return json.Marshal(p(in))
}
