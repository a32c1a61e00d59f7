package scripted

// LastWords is what the model says at the end of a script that has no Answer.
const LastWords = "The script is over."

// A Step is one turn of the model: a Call, Write, Shell, Answer, Wait or Refuse.
type Step interface{ step() }

// A Call is one use of an MCP tool.
type Call struct {
	Server string // its name in the client's configuration
	Tool   string
	Args   map[string]any
}

// A Write makes a file with the client's own tool. The path is relative to its folder.
type Write struct{ Path, Content string }

// A Shell runs a command with the client's own tool.
type Shell string

// An Answer ends the script. If it is a JSON object, it is the structured output
// of a client that asks for one.
type Answer string

// Wait is a model that never answers.
type Wait struct{}

// Refuse is a provider that rejects the key, and quotes it.
type Refuse struct{}

func (Refuse) step() {}
func (Call) step()   {}
func (Write) step()  {}
func (Shell) step()  {}
func (Answer) step() {}
func (Wait) step()   {}

// A Script chooses the steps for a conversation. It is asked again at every turn.
// prompt is all that the user, as opposed to a tool, has said since the hub last briefed it.
type Script func(prompt string) []Step
