package sdk

import (
	"strings"
	"testing"
)

func TestAnswer(t *testing.T) {
	echoTitle := Policy(func(in Input) Output { return Output{Reason: in.Task.Title} })
	tests := []struct{ name, question, want, wantErr string }{
		{"abstains with an empty object", `{"abi":1}`, `{}`, ""},
		{"ignores facts added later", `{"abi":1,"weather":"rain","task":{"title":"Ship"}}`, `{"reason":"Ship"}`, ""},
		{"refuses another ABI", `{"abi":2}`, "", "ABI 2"},
		{"refuses what is not JSON", `{"abi"`, "", "reading the question"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got, err := echoTitle.Answer([]byte(tt.question))
			if string(got) != tt.want || (err == nil) != (tt.wantErr == "") || err != nil && !strings.Contains(err.Error(), tt.wantErr) {
				t.Errorf("Answer(%s) = %s, %v; want %s and error %q", tt.question, got, err, tt.want, tt.wantErr)
			}
		})
	}
}
