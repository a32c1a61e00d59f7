package window

// An Item is a line of a menu, or with no label a separator.
type Item struct {
	Label string
	Key   string // pressed with Ctrl, or with Command on a Mac
	// Command and Argument go to the page, but for CloseCommand and QuitCommand.
	Command, Argument string
}

// The commands that the window runs itself.
const (
	CloseCommand = "close"
	QuitCommand  = "quit"
)

// The menus. A system may add its own.
var (
	FileMenu = []Item{
		{Label: "New Task", Key: "n", Command: "new-task"},
		{Label: "New Note", Command: "new-note"},
		{},
		{Label: "Stop All Runs", Command: "stop-all"},
		{},
		{Label: "Settings", Key: ",", Command: "go", Argument: "/settings/"},
		{},
		{Label: "Close Window", Key: "w", Command: CloseCommand},
		{Label: "Quit", Key: "q", Command: QuitCommand},
	}
	GoMenu = []Item{
		{Label: "Home", Key: "1", Command: "go", Argument: "/inbox/"},
		{Label: "Work", Key: "2", Command: "go", Argument: "/work/"},
		{Label: "Runs", Key: "3", Command: "go", Argument: "/runs/"},
		{Label: "Memory", Key: "4", Command: "go", Argument: "/memory/"},
		{Label: "Activity", Key: "5", Command: "go", Argument: "/activity/"},
		{},
		{Label: "Projects", Command: "go", Argument: "/projects/"},
		{Label: "Pipeline", Command: "go", Argument: "/pipeline/"},
		{Label: "Team", Command: "go", Argument: "/team/"},
		{Label: "Policies", Command: "go", Argument: "/policies/"},
	}
	HelpMenu = []Item{{Label: "Keyboard Shortcuts", Command: "help"}}
)
