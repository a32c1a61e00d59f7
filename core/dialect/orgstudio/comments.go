package orgstudio

import (
	"cmp"
	"slices"

	"orghub/core/dispatch"
	"orghub/core/graph"
	studio "orghub/core/transfer/orgstudio"
	"orghub/core/work"
)

// onThread names a task in either of Org Studio's ways.
type onThread struct {
	TaskID studio.Text `json:"taskId"`
	Scope  struct {
		TaskID studio.Text `json:"taskId"`
		open
	} `json:"scope"`
	open
}

func (c *call) thread(args onThread) (*graph.Entity, error) {
	return c.find(graph.Task, "taskId", cmp.Or(args.TaskID, args.Scope.TaskID))
}

func addComment(c *call, args struct {
	Comment studio.Comment `json:"comment"`
	onThread
},
) (object, error) {
	c.claim(args.Comment.Author)
	task, err := c.thread(args.onThread)
	if err != nil {
		return nil, err
	}
	made, err := c.do(dispatch.Comment, dispatch.CommentInput{Target: c.at(task.ID), Body: args.Comment.Content})
	if err != nil {
		return nil, err
	}
	reply := object{"comment": studio.CommentOf(made.Comment, c.people), "mentions": nil}
	var detected []string
	for _, mention := range made.Mentions {
		detected = append(detected, c.people.Shown(mention.Agent, ""))
	}
	if detected != nil {
		reply["mentions"] = object{"detected": detected}
	}
	return reply, nil
}

// listComments gives the newest before a time, oldest first.
func listComments(c *call, args struct {
	Limit  int           `json:"limit"`
	Before studio.Millis `json:"before"`
	onThread
},
) (object, error) {
	task, err := c.thread(args.onThread)
	if err != nil {
		return nil, err
	}
	comments := []studio.Comment{}
	for e, err := range c.list(work.ListInput{ParentID: task.ID, Type: graph.Comment, Archived: task.Archived}) {
		if err != nil {
			return nil, err
		}
		if comment := studio.CommentOf(e, c.people); args.Before == 0 || comment.CreatedAt < args.Before {
			comments = append(comments, comment)
		}
		if len(comments) == min(cmp.Or(max(args.Limit, 0), 50), maxListed) {
			break
		}
	}
	slices.Reverse(comments)
	return object{"comments": comments}, nil
}

func addHandoff(c *call, args struct {
	Author  string `json:"author"`
	Message string `json:"message"`
	onThread
},
) (object, error) {
	c.claim(args.Author)
	task, err := c.thread(args.onThread)
	if err != nil {
		return nil, err
	}
	made, err := c.do(dispatch.Handoff, dispatch.HandoffInput{Target: c.at(task.ID), Message: args.Message})
	if err != nil {
		return nil, err
	}
	return object{"handoff": handoffOf(studio.CommentOf(made, c.people))}, nil
}
