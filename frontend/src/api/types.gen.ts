// Generated from the hub's OpenAPI document by `npm run types`. Do not edit.

export type Type = "workspace" | "initiative" | "workstream" | "milestone" | "task" | "note" | "decision" | "artifact" | "receipt" | "comment" | "plan" | "blocker" | "agent" | "run" | "policy" | "refusal";

export type Status = "planning" | "todo" | "in_progress" | "in_review" | "blocked" | "done" | "cancelled" | "pending" | "approved" | "declined" | "recorded" | "superseded" | "active" | "draft" | "changes_requested" | "queued" | "shadow" | "off" | "broken";

export type Priority = "low" | "medium" | "high" | "urgent";

export type Level = "manual" | "supervised" | "auto";

export type Change = {
  seq: number;
  at: string;
  actor: {
    kind: "owner" | "agent" | "hub" | "other";
    name: string;
  };
  origin: "local" | "import" | "sync";
  action: "created" | "updated" | "archived" | "restored";
  workspace_id: string;
  entity_id: string;
  type: Type;
  parent_id?: string;
  number?: number;
  /** The start of the entity's title after the change. */
  title: string;
  /** The entity's status after the change. */
  status: Status;
  /** A policy's hash after the change. */
  hash?: string;
  revision: number;
  /** The same entity's change before this one. */
  previous?: number;
  /** The earlier value of each field that changed. */
  old?: Record<string, unknown>;
};

export type Entity = {
  id: string;
  type: Type;
  workspace_id: string;
  /** What this is part of or, for anything but work, what it is about. */
  parent_id?: string;
  /** A task's number in its workspace, written #42. */
  number?: number;
  title: string;
  body: string;
  status: Status;
  author: string;
  author_kind: "owner" | "agent" | "hub" | "other";
  created_at: string;
  updated_at: string;
  /** When the thing described happened, if not when it was saved. */
  occurred_at?: string;
  revision: number;
  /** The number of the change that created it. */
  ordinal: number;
  /** The number of its latest change. */
  last_change: number;
  archived?: boolean;
  /** The ancestor whose archiving took this along. */
  archived_with?: string;
  thread?: string;
  /** A free word for the sort of task, artifact or receipt. */
  kind?: string;
  labels?: Array<string>;
  priority?: Priority;
  url?: string;
  /** The file or system it was imported from. */
  source?: string;
  /** The SHA-256 of a policy's module. */
  hash?: string;
  supersedes?: string;
  superseded_by?: string;
  assignee?: string;
  domain?: string;
  due_date?: string;
  depends_on?: Array<string>;
  /** An agent's completion waits for the owner's approval. */
  needs_signoff?: boolean;
  paused?: boolean;
  level?: Level;
  /** Why the work cannot go on. */
  waits?: Array<{
    kind: "dependency" | "decision" | "blocker";
    id: string;
    /** It will not clear unless someone steps in. */
    stuck?: boolean;
  }>;
  /** The status a blocked task returns to. */
  resumes_as?: Status;
  lease?: {
    holder: string;
    since: string;
    expires_at: string;
    /** How long each renewal lasts. */
    seconds: number;
  };
  progress?: {
    total: number;
    done: number;
    cancelled: number;
    /** In progress or in review. */
    active: number;
    /** Blocked by more than an unfinished dependency. */
    stuck: number;
    /** Workstreams and milestones directly below that are not closed. */
    open_groups?: number;
  };
  decision?: {
    /** Picks the step that runs when it is resolved. */
    kind: string;
    options?: Array<{
      id: string;
      label: string;
    }>;
    /** The parent waits until it is resolved. */
    blocking?: boolean;
    /** The agent that is told the answer. */
    asker?: string;
    key?: string;
    /** What approving will do. */
    if_approved?: string;
    /** What declining will do. */
    if_declined?: string;
    option_id?: string;
    answer?: string;
    note?: string;
    resolved_by?: string;
    resolved_at?: string;
    /** The asker has yet to be told. */
    unseen?: boolean;
  };
  receipt?: {
    verification?: "passed" | "failed" | "blocked" | "not_run";
    /** Links, test runs and measurements that can be checked. */
    evidence?: Array<string>;
    /** A score from 0 to 5. */
    quality?: number;
    hash: string;
    /** The hash of the workspace's receipt before this one. */
    previous_hash?: string;
  };
  run?: {
    tier: string;
    runtime?: string;
    model?: string;
    max_cost_usd?: number;
    /** Why it has not started. */
    waiting?: string;
  };
  /** Its id in other systems, by system. */
  external_ids?: Record<string, string>;
  /** Fields that orghub has no place for, kept as given. */
  metadata?: Record<string, unknown>;
};

export type ErrorReply = {
  error: {
    code: string;
    message: string;
    field?: string;
    details?: Record<string, unknown>;
  };
};

export type Operations = {
  "agent.status": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** Only work under this entity. */
      within?: string;
    };
    output: {
      items: Array<{
        /** Empty for a run that names nobody. */
        agent: string;
        agent_id?: string;
        state: "running" | "stalled" | "blocked" | "queued" | "idle";
        /** The task it holds, or the run that waits. */
        work?: Entity;
        last_seen?: string;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "change.digest": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      hours: number;
    };
    output: {
      finished: {
        count: number;
        newest: Array<Change>;
      };
      /** Empty without the scope decisions:read. */
      decisions: {
        count: number;
        newest: Array<Change>;
      };
      proof: {
        count: number;
        newest: Array<Change>;
      };
      /** The period held too many changes, and only the newest were counted. */
      partial: boolean;
    };
  };
  "change.list": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** How many to return; 50 unless given. */
      limit?: number;
      /** The next_cursor of the page before. */
      cursor?: string;
      entity_id?: string;
    };
    output: {
      items: Array<Change>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "change.undo": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      seq: number;
    };
    output: Entity;
  };
  "change.wait": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** How long to wait; not at all unless given. */
      timeout_ms?: number;
      /** The seq of the last reply, or of hub.status. */
      after?: number;
    };
    output: {
      /** The next call's after. */
      seq: number;
      changes: Array<Change>;
      /** The log goes on; call again at once. */
      more: boolean;
    };
  };
  "decision.answers": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      items: Array<Entity>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "decision.ask": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The question. */
      title: string;
      /** What the owner needs to know to answer. */
      body?: string;
      /** What the question is about. */
      parent_id?: string;
      /** Answers to choose from. Their ids are 1, 2 and so on. */
      options?: Array<string>;
      urgency?: Priority;
      /** Whether the parent waits; true for a task unless given. */
      blocking?: boolean;
      /** A decision that this one replaces if approved. */
      supersedes?: string;
    };
    output: Entity;
  };
  "decision.record": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** Defaults to the body's first line. */
      title?: string;
      /** What was decided, and why. */
      body: string;
      /** What the decision is about. */
      parent_id?: string;
      /** The decision that this one replaces. An agent replacing the owner's raises a question instead. */
      supersedes?: string;
    };
    output: Entity;
  };
  "decision.resolve": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      /** Fail with 409 unless the entity is still at this revision. */
      if_revision?: number;
      outcome: "approved" | "declined";
      /** The id, or the label, of the option chosen. */
      option_id?: string;
      /** An answer in your own words. */
      answer?: string;
      note?: string;
    };
    output: Entity;
  };
  "decision.wait": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      /** How long to wait; not at all unless given. */
      timeout_ms?: number;
    };
    output: Entity;
  };
  "entity.archive": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: Entity;
  };
  "entity.context": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: {
      entity: Entity;
      /** From the top down. */
      ancestors: Array<Entity>;
      /** The work directly below. */
      children: Array<Entity>;
      /** Comments, artifacts, receipts, decisions and the like. */
      attached: Array<Entity>;
      dependencies: Array<Entity>;
      dependents: Array<Entity>;
      waits: Array<{
        kind: "dependency" | "decision" | "blocker";
        stuck: boolean;
        entity: Entity;
      }>;
      /** The earlier versions that it supersedes. */
      lineage: Array<Entity>;
      /** A list was cut short; entity.list with parent_id gives the rest. */
      more: boolean;
    };
  };
  "entity.create": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      type: Type;
      /** A note or comment takes the first line of its body unless given. */
      title?: string;
      /** Markdown. */
      body?: string;
      parent_id?: string;
      status?: Status;
      /** For the owner's imports. An agent is always the author of what it writes. */
      author?: string;
      occurred_at?: string;
      /** Groups the notes of one conversation. */
      thread?: string;
      /** The note, decision or artifact that this one replaces. */
      supersedes?: string;
      kind?: string;
      labels?: Array<string>;
      priority?: Priority;
      url?: string;
      assignee?: string;
      domain?: string;
      /** YYYY-MM-DD */
      due_date?: string;
      depends_on?: Array<string>;
      needs_signoff?: boolean;
      level?: Level;
      metadata?: Record<string, unknown>;
    };
    output: Entity;
  };
  "entity.get": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: Entity;
  };
  "entity.list": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** How many to return; 50 unless given. */
      limit?: number;
      /** The next_cursor of the page before. */
      cursor?: string;
      type?: Type;
      /** Any of these. */
      types?: Array<Type>;
      status?: Status;
      /** Any of these. */
      statuses?: Array<Status>;
      parent_id?: string;
      /** Only entities at any depth under this one. A page may then be short and yet not the last. */
      within?: string;
      /** Only work that has no parent. */
      top_level?: boolean;
      /** Archived entities, of any status, instead of live ones. */
      archived?: boolean;
      /** Shorten bodies and leave out metadata. */
      brief?: boolean;
    };
    output: {
      items: Array<Entity>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "entity.restore": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: Entity;
  };
  "entity.update": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      /** Fail with 409 unless the entity is still at this revision. */
      if_revision?: number;
      title?: string;
      body?: string;
      parent_id?: string;
      status?: Status;
      occurred_at?: string;
      thread?: string;
      kind?: string;
      labels?: Array<string>;
      priority?: Priority;
      url?: string;
      assignee?: string;
      domain?: string;
      /** YYYY-MM-DD */
      due_date?: string;
      depends_on?: Array<string>;
      needs_signoff?: boolean;
      paused?: boolean;
      level?: Level;
      /** Merged by key; null removes a key. */
      metadata?: Record<string, unknown>;
      /** Fail unless the entity is of this type. A type never changes. */
      type?: Type;
      /** Why. It becomes the blocker if the status is blocked, and else a comment. */
      note?: string;
    };
    output: Entity;
  };
  "hub.shutdown": {
    input: {
    };
    output: {
    };
  };
  "hub.status": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      version: string;
      caller: {
        kind: "owner" | "agent" | "hub" | "other";
        name: string;
        workspace_id: string;
        scopes: Array<"decisions:write" | "agents:write" | "initiatives:write" | "memory:write" | "decisions:read" | "agents:read" | "initiatives:read" | "memory:read">;
      };
      workspace: Entity;
      /** The latest change; pass it to change.wait. */
      seq: number;
      /** Only the owner is told. */
      warnings: Array<{
        code: string;
        severity: string;
        message: string;
        remedy: string;
      }>;
    };
  };
  "import.markdown": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The absolute path of a file or folder on the hub's machine. */
      path: string;
      /** Report what would happen and change nothing. */
      dry_run?: boolean;
    };
    output: {
      path: string;
      dry_run: boolean;
      /** How many files were read. */
      files: number;
      created: number;
      updated: number;
      unchanged: number;
      /** Notes whose section has left its file. */
      archived: number;
      /** Notes that differ from their file because someone changed or archived them in the hub. */
      kept: number;
      /** How many files were passed over for not being Markdown. */
      other_files: number;
      skipped: Array<{
        path: string;
        message: string;
      }>;
      warnings: Array<{
        path: string;
        message: string;
      }>;
      /** How many were left out of those two lists. */
      more_remarks?: number;
    };
  };
  "memory.remember": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** Markdown. */
      body: string;
      /** The first line of the body unless given. */
      title?: string;
      /** Groups the notes of one conversation. */
      thread?: string;
      labels?: Array<string>;
      /** What the note is about. */
      parent_id?: string;
      /** The note that this one replaces. */
      supersedes?: string;
    };
    output: Entity;
  };
  "memory.search": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** A question or some words. A task number such as #42, or an id, finds that entity first. */
      query: string;
      type?: Type;
      /** Any of these types. */
      types?: Array<Type>;
      /** Superseded entities are returned only if this asks for them. */
      status?: Status;
      /** Only what lies below this entity, at any depth. */
      within?: string;
      /** How many to return; 10 unless given. */
      limit?: number;
    };
    output: {
      results: Array<{
        id: string;
        type: Type;
        title: string;
        snippet: string;
        /** The start and end of each match in the snippet, in code points. */
        highlights: Array<Array<number>>;
        /** Comparable only within one search. */
        score: number;
        status: Status;
        number?: number;
        author: string;
        source?: string;
        /** When it happened, or else when it was saved. */
        at: string;
      }>;
    };
  };
  "plan.review": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: {
      plan: Entity;
      /** Its newest comments. */
      edits: Array<Entity>;
      suggestions: Array<string>;
    };
  };
  "policy.explain": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: {
      /** The work; for a run, its task. */
      entity: Entity;
      /** The newest 20. */
      past: Array<{
        id: string;
        entity_id?: string;
        input: {
          abi: number;
          kind: string;
          moment?: string;
          now: string;
          local: {
            date: string;
            weekday: string;
            hour: number;
            minute: number;
          };
          previous: {
            outcome?: string;
            reason?: string;
            tier?: string;
            runtime?: string;
            model?: string;
            level?: string;
          };
          via?: string;
          actor: {
            kind: string;
            name: string;
          };
          task: {
            id?: string;
            type: string;
            number?: number;
            title: string;
            summary?: string;
            kind?: string;
            labels?: Array<string>;
            domain?: string;
            priority?: string;
            due_date?: string;
            assignee?: string;
            initiative?: string;
            needs_signoff?: boolean;
            tasks?: number;
          };
          agent?: {
            name?: string;
            layer?: string;
            quality?: {
              scores: number;
              average: number;
            };
            domain_quality?: {
              scores: number;
              average: number;
            };
          };
          evidence?: Array<{
            type: string;
            kind?: string;
            status?: string;
            author: string;
            url?: string;
            checkable?: boolean;
            verification?: string;
            quality?: number;
          }>;
          attempts?: number;
          rate?: {
            workspace: number;
            domain: number;
          };
          spend?: {
            task_usd: number;
            today_usd: number;
            day_budget_usd: number;
          };
          requested?: {
            outcome?: string;
            reason?: string;
            tier?: string;
            runtime?: string;
            model?: string;
            level?: string;
          };
          level?: string;
        };
        verdict: {
          outcome?: string;
          reason?: string;
          tier?: string;
          runtime?: string;
          model?: string;
          level?: string;
          module: string;
          steps: Array<{
            module: string;
            hash: string;
            output: {
              outcome?: string;
              reason?: string;
              tier?: string;
              runtime?: string;
              model?: string;
              level?: string;
            };
            error?: string;
            shadow?: boolean;
            micros: number;
          }>;
        };
        waived?: boolean;
      }>;
      /** Claiming, running, routing, the level and completing. These are not stored. */
      now: Array<{
        id: string;
        entity_id?: string;
        input: {
          abi: number;
          kind: string;
          moment?: string;
          now: string;
          local: {
            date: string;
            weekday: string;
            hour: number;
            minute: number;
          };
          previous: {
            outcome?: string;
            reason?: string;
            tier?: string;
            runtime?: string;
            model?: string;
            level?: string;
          };
          via?: string;
          actor: {
            kind: string;
            name: string;
          };
          task: {
            id?: string;
            type: string;
            number?: number;
            title: string;
            summary?: string;
            kind?: string;
            labels?: Array<string>;
            domain?: string;
            priority?: string;
            due_date?: string;
            assignee?: string;
            initiative?: string;
            needs_signoff?: boolean;
            tasks?: number;
          };
          agent?: {
            name?: string;
            layer?: string;
            quality?: {
              scores: number;
              average: number;
            };
            domain_quality?: {
              scores: number;
              average: number;
            };
          };
          evidence?: Array<{
            type: string;
            kind?: string;
            status?: string;
            author: string;
            url?: string;
            checkable?: boolean;
            verification?: string;
            quality?: number;
          }>;
          attempts?: number;
          rate?: {
            workspace: number;
            domain: number;
          };
          spend?: {
            task_usd: number;
            today_usd: number;
            day_budget_usd: number;
          };
          requested?: {
            outcome?: string;
            reason?: string;
            tier?: string;
            runtime?: string;
            model?: string;
            level?: string;
          };
          level?: string;
        };
        verdict: {
          outcome?: string;
          reason?: string;
          tier?: string;
          runtime?: string;
          model?: string;
          level?: string;
          module: string;
          steps: Array<{
            module: string;
            hash: string;
            output: {
              outcome?: string;
              reason?: string;
              tier?: string;
              runtime?: string;
              model?: string;
              level?: string;
            };
            error?: string;
            shadow?: boolean;
            micros: number;
          }>;
        };
        waived?: boolean;
      }>;
    };
  };
  "policy.list": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      /** The plugins folder. */
      dir: string;
      modules: Array<{
        name: string;
        path?: string;
        hash?: string;
        bytes: number;
        state: "loading" | "ready" | "broken";
        mode: "enforce" | "shadow" | "off";
        error?: string;
        loaded_at?: string;
        calls: number;
        failures: number;
        median_micros: number;
        max_micros: number;
      }>;
      rules: {
        routing: {
          off?: boolean;
          fallback: "opus" | "sonnet" | "local";
          classes?: Array<{
            name: string;
            tier: "opus" | "sonnet" | "local";
            words: Array<string>;
          }>;
        };
        assignment: {
          off?: boolean;
        };
        rate: {
          off?: boolean;
          workspace_per_hour: number;
          domain_per_hour: number;
        };
        quality: {
          off?: boolean;
          min_scores: number;
          bar: number;
          domain_bars?: Record<string, number>;
        };
        proof: {
          strictness: "off" | "evidence" | "verified";
        };
        signoff: {
          off?: boolean;
        };
      };
      defaults: {
        routing: {
          off?: boolean;
          fallback: "opus" | "sonnet" | "local";
          classes?: Array<{
            name: string;
            tier: "opus" | "sonnet" | "local";
            words: Array<string>;
          }>;
        };
        assignment: {
          off?: boolean;
        };
        rate: {
          off?: boolean;
          workspace_per_hour: number;
          domain_per_hour: number;
        };
        quality: {
          off?: boolean;
          min_scores: number;
          bar: number;
          domain_bars?: Record<string, number>;
        };
        proof: {
          strictness: "off" | "evidence" | "verified";
        };
        signoff: {
          off?: boolean;
        };
      };
    };
  };
  "policy.replay": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The absolute path of a .wasm file on the hub's machine. */
      path: string;
      /** How many of the newest verdicts; 10,000 unless given. */
      limit?: number;
    };
    output: {
      name: string;
      hash: string;
      replayed: number;
      changed: number;
      /** The newest 200 of those that changed. */
      items: Array<{
        ruling: {
          id: string;
          entity_id?: string;
          input: {
            abi: number;
            kind: string;
            moment?: string;
            now: string;
            local: {
              date: string;
              weekday: string;
              hour: number;
              minute: number;
            };
            previous: {
              outcome?: string;
              reason?: string;
              tier?: string;
              runtime?: string;
              model?: string;
              level?: string;
            };
            via?: string;
            actor: {
              kind: string;
              name: string;
            };
            task: {
              id?: string;
              type: string;
              number?: number;
              title: string;
              summary?: string;
              kind?: string;
              labels?: Array<string>;
              domain?: string;
              priority?: string;
              due_date?: string;
              assignee?: string;
              initiative?: string;
              needs_signoff?: boolean;
              tasks?: number;
            };
            agent?: {
              name?: string;
              layer?: string;
              quality?: {
                scores: number;
                average: number;
              };
              domain_quality?: {
                scores: number;
                average: number;
              };
            };
            evidence?: Array<{
              type: string;
              kind?: string;
              status?: string;
              author: string;
              url?: string;
              checkable?: boolean;
              verification?: string;
              quality?: number;
            }>;
            attempts?: number;
            rate?: {
              workspace: number;
              domain: number;
            };
            spend?: {
              task_usd: number;
              today_usd: number;
              day_budget_usd: number;
            };
            requested?: {
              outcome?: string;
              reason?: string;
              tier?: string;
              runtime?: string;
              model?: string;
              level?: string;
            };
            level?: string;
          };
          verdict: {
            outcome?: string;
            reason?: string;
            tier?: string;
            runtime?: string;
            model?: string;
            level?: string;
            module: string;
            steps: Array<{
              module: string;
              hash: string;
              output: {
                outcome?: string;
                reason?: string;
                tier?: string;
                runtime?: string;
                model?: string;
                level?: string;
              };
              error?: string;
              shadow?: boolean;
              micros: number;
            }>;
          };
          waived?: boolean;
        };
        after: {
          outcome?: string;
          reason?: string;
          tier?: string;
          runtime?: string;
          model?: string;
          level?: string;
          module: string;
          steps: Array<{
            module: string;
            hash: string;
            output: {
              outcome?: string;
              reason?: string;
              tier?: string;
              runtime?: string;
              model?: string;
              level?: string;
            };
            error?: string;
            shadow?: boolean;
            micros: number;
          }>;
        };
      }>;
    };
  };
  "policy.set_mode": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The module's file name; .wasm may be left out. */
      name: string;
      mode: "enforce" | "shadow" | "off";
    };
    output: {
      /** The plugins folder. */
      dir: string;
      modules: Array<{
        name: string;
        path?: string;
        hash?: string;
        bytes: number;
        state: "loading" | "ready" | "broken";
        mode: "enforce" | "shadow" | "off";
        error?: string;
        loaded_at?: string;
        calls: number;
        failures: number;
        median_micros: number;
        max_micros: number;
      }>;
      rules: {
        routing: {
          off?: boolean;
          fallback: "opus" | "sonnet" | "local";
          classes?: Array<{
            name: string;
            tier: "opus" | "sonnet" | "local";
            words: Array<string>;
          }>;
        };
        assignment: {
          off?: boolean;
        };
        rate: {
          off?: boolean;
          workspace_per_hour: number;
          domain_per_hour: number;
        };
        quality: {
          off?: boolean;
          min_scores: number;
          bar: number;
          domain_bars?: Record<string, number>;
        };
        proof: {
          strictness: "off" | "evidence" | "verified";
        };
        signoff: {
          off?: boolean;
        };
      };
      defaults: {
        routing: {
          off?: boolean;
          fallback: "opus" | "sonnet" | "local";
          classes?: Array<{
            name: string;
            tier: "opus" | "sonnet" | "local";
            words: Array<string>;
          }>;
        };
        assignment: {
          off?: boolean;
        };
        rate: {
          off?: boolean;
          workspace_per_hour: number;
          domain_per_hour: number;
        };
        quality: {
          off?: boolean;
          min_scores: number;
          bar: number;
          domain_bars?: Record<string, number>;
        };
        proof: {
          strictness: "off" | "evidence" | "verified";
        };
        signoff: {
          off?: boolean;
        };
      };
    };
  };
  "policy.tune": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      rules: {
        routing: {
          off?: boolean;
          fallback: "opus" | "sonnet" | "local";
          classes?: Array<{
            name: string;
            tier: "opus" | "sonnet" | "local";
            words: Array<string>;
          }>;
        };
        assignment: {
          off?: boolean;
        };
        rate: {
          off?: boolean;
          workspace_per_hour: number;
          domain_per_hour: number;
        };
        quality: {
          off?: boolean;
          min_scores: number;
          bar: number;
          domain_bars?: Record<string, number>;
        };
        proof: {
          strictness: "off" | "evidence" | "verified";
        };
        signoff: {
          off?: boolean;
        };
      };
    };
    output: {
      /** The plugins folder. */
      dir: string;
      modules: Array<{
        name: string;
        path?: string;
        hash?: string;
        bytes: number;
        state: "loading" | "ready" | "broken";
        mode: "enforce" | "shadow" | "off";
        error?: string;
        loaded_at?: string;
        calls: number;
        failures: number;
        median_micros: number;
        max_micros: number;
      }>;
      rules: {
        routing: {
          off?: boolean;
          fallback: "opus" | "sonnet" | "local";
          classes?: Array<{
            name: string;
            tier: "opus" | "sonnet" | "local";
            words: Array<string>;
          }>;
        };
        assignment: {
          off?: boolean;
        };
        rate: {
          off?: boolean;
          workspace_per_hour: number;
          domain_per_hour: number;
        };
        quality: {
          off?: boolean;
          min_scores: number;
          bar: number;
          domain_bars?: Record<string, number>;
        };
        proof: {
          strictness: "off" | "evidence" | "verified";
        };
        signoff: {
          off?: boolean;
        };
      };
      defaults: {
        routing: {
          off?: boolean;
          fallback: "opus" | "sonnet" | "local";
          classes?: Array<{
            name: string;
            tier: "opus" | "sonnet" | "local";
            words: Array<string>;
          }>;
        };
        assignment: {
          off?: boolean;
        };
        rate: {
          off?: boolean;
          workspace_per_hour: number;
          domain_per_hour: number;
        };
        quality: {
          off?: boolean;
          min_scores: number;
          bar: number;
          domain_bars?: Record<string, number>;
        };
        proof: {
          strictness: "off" | "evidence" | "verified";
        };
        signoff: {
          off?: boolean;
        };
      };
    };
  };
  "policy.verdicts": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** How many to return; 50 unless given. */
      limit?: number;
      /** The next_cursor of the page before. */
      cursor?: string;
      entity_id?: string;
    };
    output: {
      items: Array<{
        id: string;
        entity_id?: string;
        input: {
          abi: number;
          kind: string;
          moment?: string;
          now: string;
          local: {
            date: string;
            weekday: string;
            hour: number;
            minute: number;
          };
          previous: {
            outcome?: string;
            reason?: string;
            tier?: string;
            runtime?: string;
            model?: string;
            level?: string;
          };
          via?: string;
          actor: {
            kind: string;
            name: string;
          };
          task: {
            id?: string;
            type: string;
            number?: number;
            title: string;
            summary?: string;
            kind?: string;
            labels?: Array<string>;
            domain?: string;
            priority?: string;
            due_date?: string;
            assignee?: string;
            initiative?: string;
            needs_signoff?: boolean;
            tasks?: number;
          };
          agent?: {
            name?: string;
            layer?: string;
            quality?: {
              scores: number;
              average: number;
            };
            domain_quality?: {
              scores: number;
              average: number;
            };
          };
          evidence?: Array<{
            type: string;
            kind?: string;
            status?: string;
            author: string;
            url?: string;
            checkable?: boolean;
            verification?: string;
            quality?: number;
          }>;
          attempts?: number;
          rate?: {
            workspace: number;
            domain: number;
          };
          spend?: {
            task_usd: number;
            today_usd: number;
            day_budget_usd: number;
          };
          requested?: {
            outcome?: string;
            reason?: string;
            tier?: string;
            runtime?: string;
            model?: string;
            level?: string;
          };
          level?: string;
        };
        verdict: {
          outcome?: string;
          reason?: string;
          tier?: string;
          runtime?: string;
          model?: string;
          level?: string;
          module: string;
          steps: Array<{
            module: string;
            hash: string;
            output: {
              outcome?: string;
              reason?: string;
              tier?: string;
              runtime?: string;
              model?: string;
              level?: string;
            };
            error?: string;
            shadow?: boolean;
            micros: number;
          }>;
        };
        waived?: boolean;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "receipt.submit": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The work it is about. */
      parent_id?: string;
      summary: string;
      /** Such as proof, outcome, quality or learning. */
      kind?: string;
      /** Links, test runs and measurements that can be checked. */
      evidence?: Array<string>;
      verification?: "passed" | "failed" | "blocked" | "not_run";
      /** A score for the work, from 0 to 5. */
      quality?: number;
      metadata?: Record<string, unknown>;
    };
    output: Entity;
  };
  "run.check": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      task_id?: string;
      title?: string;
      /** Who should do it; the task's assignee unless given. */
      agent?: string;
      /** The task's domain unless given. */
      domain?: string;
      tier?: "opus" | "sonnet" | "local";
      model?: string;
    };
    output: {
      allowed: boolean;
      /** Why it is not allowed; empty if it is. */
      reason: string;
      tier: string;
      tier_reason: string;
      level: Level;
    };
  };
  "run.request": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      task_id: string;
      instructions?: string;
      max_cost_usd?: number;
      /** Who should do it; the task's assignee unless given. */
      agent?: string;
      /** The task's domain unless given. */
      domain?: string;
      tier?: "opus" | "sonnet" | "local";
      model?: string;
    };
    output: Entity;
  };
  "session.link": {
    input: {
    };
    output: {
      url: string;
      expires_at: string;
    };
  };
  "task.claim": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      /** How long until the claim lapses; 30 minutes unless given. */
      lease_seconds?: number;
    };
    output: Entity;
  };
  "task.release": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: Entity;
  };
  "token.create": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      name: string;
      /** All unless given. */
      scopes?: Array<"decisions:write" | "agents:write" | "initiatives:write" | "memory:write" | "decisions:read" | "agents:read" | "initiatives:read" | "memory:read">;
    };
    output: {
      token: string;
      id: string;
      name: string;
      workspace_id: string;
      scopes: Array<"decisions:write" | "agents:write" | "initiatives:write" | "memory:write" | "decisions:read" | "agents:read" | "initiatives:read" | "memory:read">;
      created_at: string;
      revoked_at?: string;
    };
  };
  "token.list": {
    input: {
    };
    output: {
      items: Array<{
        id: string;
        name: string;
        workspace_id: string;
        scopes: Array<"decisions:write" | "agents:write" | "initiatives:write" | "memory:write" | "decisions:read" | "agents:read" | "initiatives:read" | "memory:read">;
        created_at: string;
        revoked_at?: string;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "token.revoke": {
    input: {
      name: string;
      /** One grant to revoke; all of the agent's unless given. */
      id?: string;
    };
    output: {
      items: Array<{
        id: string;
        name: string;
        workspace_id: string;
        scopes: Array<"decisions:write" | "agents:write" | "initiatives:write" | "memory:write" | "decisions:read" | "agents:read" | "initiatives:read" | "memory:read">;
        created_at: string;
        revoked_at?: string;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "work.next": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** Only work under this entity. */
      within?: string;
      /** How many to return; 50 unless given. */
      limit?: number;
    };
    output: {
      items: Array<{
        task: Entity;
        reason: string;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "work.pulse": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: {
      entity: Entity;
      percent: number;
      /** 100, less 60 times the share of open tasks that are stuck, 5 for each pending decision (20 at most) and 10 for each overdue group (20 at most). */
      score: number;
      workstreams: Array<Entity>;
      milestones: Array<Entity>;
      stuck: Array<Entity>;
      artifacts: Array<Entity>;
      pending_decisions: number;
    };
  };
  "work.scaffold": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** Parents before their children. */
      nodes: Array<{
        /** A name for this node within the call. */
        ref?: string;
        /** Defaults to the caller's workspace. */
        workspace_id?: string;
        type: Type;
        /** A note or comment takes the first line of its body unless given. */
        title?: string;
        /** Markdown. */
        body?: string;
        parent_id?: string;
        status?: Status;
        /** For the owner's imports. An agent is always the author of what it writes. */
        author?: string;
        occurred_at?: string;
        /** Groups the notes of one conversation. */
        thread?: string;
        /** The note, decision or artifact that this one replaces. */
        supersedes?: string;
        kind?: string;
        labels?: Array<string>;
        priority?: Priority;
        url?: string;
        assignee?: string;
        domain?: string;
        /** YYYY-MM-DD */
        due_date?: string;
        depends_on?: Array<string>;
        needs_signoff?: boolean;
        level?: Level;
        metadata?: Record<string, unknown>;
      }>;
    };
    output: {
      /** In the order of the nodes, with short bodies. */
      items: Array<Entity>;
      /** The id of each node that has a ref. */
      refs: Record<string, string>;
    };
  };
  "work.stuck": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** Only work under this entity. */
      within?: string;
      /** How many to return; 50 unless given. */
      limit?: number;
    };
    output: {
      items: Array<{
        entity: Entity;
        waits: Array<{
          kind: "dependency" | "decision" | "blocker";
          stuck: boolean;
          entity: Entity;
        }>;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "workspace.list": {
    input: {
      /** How many to return; 50 unless given. */
      limit?: number;
      /** The next_cursor of the page before. */
      cursor?: string;
    };
    output: {
      items: Array<Entity>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
};
