// Package topics tells a chat group how each approved version is going, in a
// topic of its own. It follows the log, so posts keep the order of events.
package topics

import (
	"context"
	"os"
	"regexp"
	"strings"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/health"
	"orghub/core/op"
	"orghub/core/secret"
	"orghub/core/settings"
	"orghub/core/store"
)

// A Bot posts in groups. It keeps to the service's rate limits and retries what
// may pass. A failure that outlasts that is fault.Unavailable, and a topic that
// has been deleted is fault.NotFound.
type Bot interface {
	// Check says why the bot could not make topics in a group, or gives the group's title.
	Check(ctx context.Context, token, group string) (title string, err error)
	CreateTopic(ctx context.Context, token, group, name string) (topic int64, err error)
	Send(ctx context.Context, token, group string, topic int64, post Post) error
}

// A Post is one message. Its text is shown as it is, and notifies nobody.
type Post struct {
	Heading, Text string
	Notify        []string // usernames, without the @
}

// A Service keeps the topics.
type Service struct {
	store  *store.Store
	keys   *secret.Keys
	health *health.Tracker
	bot    Bot
	wanted chan struct{} // a group has been set
}

// New returns a service, which does nothing until a workspace has a group.
func New(st *store.Store, keys *secret.Keys, h *health.Tracker, bot Bot) *Service {
	return &Service{store: st, keys: keys, health: h, bot: bot, wanted: make(chan struct{}, 1)}
}

// The operations on topics.
var (
	Get = op.Op[op.InWorkspace, Settings]{
		Name: "topics.get", Summary: "Say which Telegram group hears about this workspace's versions.", OwnerOnly: "see the Telegram group",
	}
	Set = op.Op[SetInput, Settings]{
		Name: "topics.set", Summary: "Choose the Telegram group that hears about versions from now on. Its bot's token is the key telegram.",
		OwnerOnly: "choose the Telegram group", Confirm: true,
	}
	Test = op.Op[op.InWorkspace, Checked]{
		Name: "topics.test", Summary: "Check that the bot can make topics in the group. It posts nothing.", OwnerOnly: "test the Telegram group",
	}
)

// Settings say where a workspace's topics go.
type Settings struct {
	Group     string            `json:"group" jsonschema:"A supergroup's id or @name. Empty is off, unless VISION_TOPIC_GROUP_ID names one for the default workspace."`
	Usernames map[string]string `json:"usernames,omitempty" jsonschema:"Telegram usernames by member's name, for the owners that a kickoff mentions."`
}

// SetInput replaces the settings.
type SetInput struct {
	op.InWorkspace
	Settings
}

// Checked names the group that the bot reached.
type Checked struct {
	Title string `json:"title"`
}

// A feed is a workspace's settings, and how far its group has been told.
type feed struct {
	Settings
	Told uint64 `json:"told"` // no change up to this one is to be posted
}

const (
	feeds store.Table[feed] = "topic-feed" // by workspace

	groupVariable = "VISION_TOPIC_GROUP_ID"
	maxUsernames  = 500
)

// Register adds the operations to the catalog.
func (s *Service) Register(cat *op.Catalog) {
	cat.Read(Get, func(c *op.Call, v *store.View, _ op.InWorkspace) (Settings, error) {
		f, err := feedOf(v, c.Workspace)
		return f.Settings, err
	})
	cat.Do(Set, s.set)
	cat.Do(Test, s.test)
}

func feedOf(v *store.View, workspace string) (feed, error) {
	f, _, err := feeds.Get(v, workspace)
	if err != nil || f.Group != "" {
		return f, err
	}
	usual, err := settings.DefaultWorkspace.Get(v)
	if usual == workspace {
		f.Group = strings.TrimSpace(os.Getenv(groupVariable))
	}
	return f, err
}

func (in *SetInput) tidy() error {
	if in.Group = strings.TrimSpace(in.Group); !regexp.MustCompile(`^(-\d{1,19}|@\w{4,32})?$`).MatchString(in.Group) {
		return fault.Invalid("group", "must be a supergroup's id, such as -1001234567890, or its @name")
	}
	if len(in.Usernames) > maxUsernames {
		return fault.Invalid("usernames", "has over %d entries; give only the projects' owners", maxUsernames)
	}
	valid, tidied := regexp.MustCompile(`^\w{4,32}$`), map[string]string{}
	for member, username := range in.Usernames {
		if username = strings.TrimPrefix(strings.TrimSpace(username), "@"); !valid.MatchString(username) {
			return fault.Invalid("usernames", "has %q, which is not 4 to 32 letters, digits or _", graph.Clip(username, 40))
		}
		tidied[strings.ToLower(member)] = username
	}
	in.Usernames = tidied
	return nil
}

func (s *Service) set(c *op.Call, in SetInput) (Settings, error) {
	if err := in.tidy(); err != nil {
		return Settings{}, err
	}
	err := c.Update(func(tx *store.Tx) error {
		f, err := feedOf(tx.View, c.Workspace)
		if err != nil {
			return err
		}
		if f.Group != in.Group {
			f.Told = s.store.Seq()
		}
		return feeds.Put(tx, c.Workspace, feed{in.Settings, f.Told})
	})
	s.health.Clear(warningCode)
	select {
	case s.wanted <- struct{}{}:
	default:
	}
	return in.Settings, err
}

func (s *Service) test(c *op.Call, _ op.InWorkspace) (Checked, error) {
	f, err := s.store.Read(func(v *store.View) (feed, error) { return feedOf(v, c.Workspace) })
	token := s.keys.Get(c.Ctx, secret.Telegram)
	switch {
	case err != nil:
		return Checked{}, err
	case f.Group == "":
		return Checked{}, fault.New(fault.Conflict, "no group is set; choose one first")
	case token == "":
		return Checked{}, fault.New(fault.Conflict, "there is no bot token; give it with `orghub key set telegram`")
	}
	title, err := s.bot.Check(c.Ctx, token, f.Group)
	return Checked{title}, err
}
