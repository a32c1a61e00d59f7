package topics

import (
	"cmp"
	"context"
	"os"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/health"
	"orghub/core/secret"
	"orghub/core/settings"
	"orghub/core/store"
)

const (
	topicIDs store.Table[int64] = "topic" // by group and milestone

	warningCode = "telegram"
	outagePause = time.Minute
	// staleAfter keeps a long outage from ending in a flood of old news.
	staleAfter = 24 * time.Hour
)

// Run posts until ctx ends. It leaves the log alone until there is a group.
func (s *Service) Run(ctx context.Context) error {
	inUse, err := s.prepare(ctx)
	if err != nil {
		return err
	}
	if !inUse {
		select {
		case <-s.wanted:
		case <-ctx.Done():
			return nil
		}
	}
	return s.store.Follow(ctx, store.Follower{Name: "topics", Handle: s.handle})
}

// prepare reports whether any workspace has had a group. One that the
// environment names for the first time hears only of what happens from now on.
func (s *Service) prepare(ctx context.Context) (inUse bool, _ error) {
	if os.Getenv(groupVariable) == "" {
		all, err := s.store.Read(func(v *store.View) ([]feed, error) { return store.Take(feeds.All(v, ""), 1) })
		return len(all) > 0, err
	}
	return true, s.store.Update(ctx, store.ByHub, func(tx *store.Tx) error {
		workspace, err := settings.DefaultWorkspace.Get(tx.View)
		if err != nil {
			return err
		}
		if _, known, err := feeds.Get(tx.View, workspace); known || err != nil {
			return err
		}
		return feeds.Put(tx, workspace, feed{Told: s.store.Seq()})
	})
}

func (s *Service) handle(ctx context.Context, change *graph.Change) error {
	if change.Origin != graph.Local || !mayBeNews(change) {
		return nil
	}
	for s.store.Now().Sub(change.At) < staleAfter {
		err := s.tell(ctx, change)
		if err == nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		warning := health.Warning{
			Code: warningCode, Severity: health.SeverityWarning, Message: "A post to Telegram was dropped: " + err.Error(),
			Remedy: "Check the bot and its group in Settings, or with `orghub call topics.test`.",
		}
		if !fault.Is(err, fault.Unavailable) {
			s.health.Set(warning)
			return nil
		}
		warning.Message = "Posts to Telegram are waiting: " + err.Error()
		s.health.Set(warning)
		select {
		case <-time.After(outagePause):
		case <-ctx.Done():
		}
	}
	return nil
}

// tell posts a change's news, if it has any that the group has not heard.
func (s *Service) tell(ctx context.Context, change *graph.Change) error {
	var f feed
	var n news
	err := s.store.View(func(v *store.View) (err error) {
		if f, err = feedOf(v, change.WorkspaceID); err == nil && f.Group != "" && change.Seq > f.Told {
			n, err = newsOf(v, change, f.Usernames)
		}
		return err
	})
	if err != nil || n.version == nil {
		return err
	}
	token := s.keys.Get(ctx, secret.Telegram)
	if token == "" {
		return nil
	}
	err = s.post(ctx, token, f.Group, n, false)
	if fault.Is(err, fault.NotFound) {
		err = s.post(ctx, token, f.Group, n, true)
	}
	if err != nil {
		return err
	}
	s.health.Clear(warningCode)
	// What has been sent is noted even if the hub is stopping, or it would be sent again.
	return s.store.Update(context.WithoutCancel(ctx), store.ByHub, func(tx *store.Tx) error {
		stored, _, err := feeds.Get(tx.View, change.WorkspaceID)
		stored.Told = max(stored.Told, change.Seq)
		return cmp.Or(err, feeds.Put(tx, change.WorkspaceID, stored))
	})
}

// post sends news to its version's topic, which it makes if there is none or afresh is set.
func (s *Service) post(ctx context.Context, token, group string, n news, afresh bool) error {
	key := group + "/" + n.version.ID
	topic, err := s.store.Read(func(v *store.View) (int64, error) {
		topic, _, err := topicIDs.Get(v, key)
		return topic, err
	})
	if err == nil && (topic == 0 || afresh) {
		if topic, err = s.bot.CreateTopic(ctx, token, group, n.topic); err == nil {
			err = s.store.Update(context.WithoutCancel(ctx), store.ByHub, func(tx *store.Tx) error { return topicIDs.Put(tx, key, topic) })
		}
	}
	if err != nil || n.Heading == "" {
		return err
	}
	return s.bot.Send(ctx, token, group, topic, n.Post)
}
