// Generated from the hub's OpenAPI document by `npm run types`. Do not edit.

export type Type = "workspace" | "initiative" | "workstream" | "milestone" | "task" | "note" | "decision" | "artifact" | "receipt" | "comment" | "plan" | "blocker" | "agent" | "run" | "policy" | "refusal" | "repository" | "routine";

export type Status = "planning" | "todo" | "in_progress" | "in_review" | "blocked" | "done" | "cancelled" | "pending" | "approved" | "declined" | "recorded" | "superseded" | "active" | "draft" | "changes_requested" | "queued" | "running" | "completed" | "awaiting_input" | "interrupted" | "failed" | "rolled_back" | "shadow" | "off" | "broken";

export type Priority = "low" | "medium" | "high" | "urgent";

export type Level = "manual" | "supervised" | "auto";

export type Change = {
  seq: number;
  at: string;
  actor: {
    kind: "owner" | "agent" | "hub" | "other";
    name: string;
    /** Who it said it was, if it used a shared key. It is not verified. */
    claimed_name?: string;
  };
  /** The run that made it. */
  run_id?: string;
  origin: "local" | "import" | "sync";
  action: "created" | "updated" | "archived" | "restored" | "purged";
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
  /** Some or all of its words were removed for good. */
  purged?: boolean;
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
  /** Acceptance criteria. */
  done_when?: string;
  /** Where runs work; that of the level above unless given. */
  repository_id?: string;
  /** What runs it; that of the level above unless given. */
  runtime?: string;
  /** For top-level work that is synced: the other machine that runs it unattended. Empty means this one. */
  machine?: string;
  /** A routine's cron expression, in local time. */
  schedule?: string;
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
    /** The run that holds it. Such a lease ends with the run, not with time. */
    run_id?: string;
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
  /** Saving a note with the same topic updates this one. */
  topic?: string;
  /** A note's, from 1 to 5; 3 unless given. */
  importance?: number;
  /** The note leads every brief in its scope. */
  pinned?: boolean;
  /** When a note stops being recalled. */
  expires_at?: string;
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
    /** The run that asked, if one did. The next run of the task is told instead. */
    run_id?: string;
    /** Approving needs one of the options. */
    options_only?: boolean;
    key?: string;
    /** What approving will do. */
    if_approved?: string;
    /** What declining will do. */
    if_declined?: string;
    with?: string;
    with_since?: string;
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
    trigger: "play" | "autopilot" | "agent" | "routine" | "ticket" | "comment";
    /** The Play that it is part of. */
    slice?: string;
    /** What it answers about its task instead of doing it, such as review. */
    errand?: string;
    afterwards?: boolean;
    /** How many of these runs at once, in place of the limits on lanes and initiatives. */
    concurrency?: number;
    max_attempts?: number;
    deadline_seconds?: number;
    stall_seconds?: number;
    /** A finished task goes to in_review instead of done. */
    leave_in_review?: boolean;
    /** A task that keeps failing gets a blocker instead of a decision. */
    no_decision?: boolean;
    no_resource_guard?: boolean;
    /** One more than the failures in a row before it. */
    attempt: number;
    not_before?: string;
    /** The run that it retries or carries on. */
    follows?: string;
    /** How many tiers down it runs, because the models above were out. */
    degraded?: number;
    tier?: string;
    runtime?: string;
    model?: string;
    max_cost_usd?: number;
    max_tokens?: number;
    /** The automation level it started under. */
    level?: Level;
    /** What the caller asked for, which a retry asks for again. */
    wanted?: {
      tier?: "opus" | "sonnet" | "local";
      /** claude, codex, openclaw or hermes. */
      runtime?: string;
      model?: string;
      /** It can only lower the budget of a run. */
      max_cost_usd?: number;
    };
    started_at?: string;
    ended_at?: string;
    /** Whose budget it draws on. */
    initiative_id?: string;
    dir?: string;
    branch?: string;
    session?: string;
    checkpoints?: Array<{
      commit: string;
      label: string;
      at: string;
      /** The latest change to the graph at that time. */
      seq: number;
    }>;
    usage: {
      /** Not counting those read from a cache. */
      input_tokens: number;
      cached_tokens: number;
      output_tokens: number;
      /** Absent if the runtime gave no price. */
      cost_usd?: number;
    };
    /** What its session had used before it. */
    session_usage?: {
      /** Not counting those read from a cache. */
      input_tokens: number;
      cached_tokens: number;
      output_tokens: number;
      /** Absent if the runtime gave no price. */
      cost_usd?: number;
    };
    /** What it did, or why it ended. */
    result?: string;
  };
  member?: {
    display_name?: string;
    emoji?: string;
    human?: boolean;
    job_title?: string;
    /** What they decide alone. */
    owns?: string;
    /** What they leave to others. */
    defers?: string;
    /** What they should always know. */
    context?: string;
    /** They test others' work. */
    qa?: boolean;
    /** For runs on their own runtime. */
    model?: string;
    fallbacks?: Array<string>;
    /** The folder from which their runtime reads its instructions. */
    home?: string;
    /** An agent's name, or owner for the top of the tree. Without it they are outside the tree. */
    reports_to?: string;
    /** Directly under the top, it makes them L1-C instead of L1-D. */
    core?: boolean;
    /** Agents beside those that report to them; * is any. */
    may_delegate_to?: Array<string>;
    /** It follows from reports_to. Absent outside the tree. */
    layer?: "L0" | "L1-C" | "L1-D" | "L2" | "L3" | "L4" | "L5";
    config?: string;
  };
  feedback?: {
    type: "kudos" | "flag";
    /** The owner gave or confirmed it. Only then does it count. */
    confirmed: boolean;
  };
  project?: {
    phase?: "plan" | "active" | "maintenance" | "complete";
    /** building unless given. */
    lifecycle?: "building" | "mature" | "bau" | "sunset";
    vision_owner?: string;
    /** Who proposes versions, and gets their tasks. */
    dev_owner?: string;
    qa_owner?: string;
    /** What every run and proposal must keep to. */
    guardrails?: string;
    outcomes?: Array<{
      id: string;
      text: string;
      /** Absent while it is open. */
      done_at?: string;
    }>;
    /** VISION.md, relative to the project's repository. */
    vision_path?: string;
    /** The dev owner is asked for a version at each turn of the cadence. */
    proposes?: boolean;
    /** That of the lifecycle unless given. */
    cadence?: "daily" | "weekly" | "biweekly" | "monthly";
    /** Shipping a version starts the next, if it is approved. */
    auto_advance?: boolean;
  };
  version?: {
    /** Such as 0.10, without a v. */
    name: string;
    stage: "planned" | "current" | "shipped";
    /** It is within the approval horizon. */
    approved?: boolean;
    /** Its place in the roadmap. Equal ones go by name. */
    order?: number;
    items?: Array<{
      id: string;
      title: string;
      done?: boolean;
      task_id?: string;
    }>;
    shipped_at?: string;
    success_criteria?: string;
    metric_current?: number;
    metric_target?: number;
    /** gte unless given. */
    metric_comparator?: "gte" | "lte" | "eq";
  };
  ticket?: {
    /** Its place in its column; lower comes first. */
    order?: number;
    constraints?: string;
    context?: string;
    test_plan?: string;
    tester?: string;
    /** The project's outcomes that it serves. */
    outcome_ids?: Array<string>;
    /** The runs that its agent's loop has spent on it with no word from that agent. */
    loop_count?: number;
  };
  loop?: {
    enabled: boolean;
    /** How long it waits behind a task that the agent has claimed by itself and left unchanged; 30 unless given. */
    interval_minutes?: number;
    model?: string;
    /** It takes the place of the steps. */
    system_prompt?: string;
    steps?: Array<{
      type?: string;
      description: string;
      enabled: boolean;
    }>;
    /** Each replaces the built-in section with its id, or is added. */
    sections?: Array<{
      id: string;
      label?: string;
      content?: string;
      enabled: boolean;
      order: number;
    }>;
  };
  flow?: {
    step: "intake" | "triage" | "questions" | "split" | "coding" | "checks" | "review" | "halted" | "ready" | "over";
    since: string;
    trigger: "play" | "autopilot" | "agent" | "routine" | "ticket" | "comment";
    /** Where its ticket is. The ticket's id is in external_ids under this name. */
    tracker?: "linear" | "github";
    /** What people call the ticket, such as ENG-12. */
    identifier?: string;
    /** It is one repository's share of its parent. */
    part?: boolean;
    /** The branch of origin that it starts from and is to be merged into. */
    base?: string;
    /** Its branch on origin. */
    branch?: string;
    /** The number of its pull request. */
    pull?: number;
    pull_url?: string;
    /** The commit that was pushed last. */
    head?: string;
    /** The commit that the reviewer passed. */
    passed?: string;
    /** Relaunches for failing checks, since a person last spoke. */
    fixes?: number;
    /** Relaunches for a blocking review, since a person last spoke. */
    cycles?: number;
    /** The run whose work was pushed last. */
    run_id?: string;
    /** Feedback up to this ordinal has been given to a run. */
    heard?: number;
  };
  /** A workspace's. Its body is the mission. */
  values?: Array<{
    title: string;
    description?: string;
    icon?: string;
  }>;
  /** A workspace's. */
  loop_settings?: {
    /** It opens every loop's prompt. */
    preamble?: string;
    /** Who tests a task that names no tester. */
    qa_lead?: string;
  };
  /** Who the author said it was, if it used a shared key. It is not verified. */
  claimed_name?: string;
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
  "attention.ack": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      state: "answer_received" | "resuming" | "resumed" | "resume_failed" | "cancelled";
    };
    output: Entity;
  };
  "attention.get": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: Entity;
  };
  "attention.request": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The work it is about. A run that names a level above its task asks about the task. */
      parent_id: string;
      kind: "question" | "permission" | "approval" | "recovery";
      question: string;
      context?: string;
      options?: Array<string>;
      /** The asker cannot go on without the answer. */
      blocking?: boolean;
      metadata?: Record<string, unknown>;
    };
    output: Entity;
  };
  "board.list": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** How many to return; 50 unless given. */
      limit?: number;
      /** The next_cursor of the page before. */
      cursor?: string;
      /** A project, component or version, whose subtasks are left out. Unless given, every task. */
      within?: string;
      assignee?: string;
      /** Only this column. Unless given, all but cancelled. */
      status?: "planning" | "todo" | "in_progress" | "in_review" | "blocked" | "done" | "cancelled";
    };
    output: {
      columns: Array<{
        status: Status;
        items: Array<Entity>;
        /** Absent on the last page. */
        next_cursor?: string;
        /** How many it has from this page on. */
        count: number;
        /** Counting stopped at 1,000 tasks. With an assignee, a page may then be short and yet not the last. */
        capped?: boolean;
      }>;
      /** By id, the first few things that each task waits for. */
      holds: Record<string, Entity>;
    };
  };
  "cache.get": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      key?: string;
      /** The question that it answers. */
      query?: string;
    };
    output: {
      hit: boolean;
      entry?: {
        /** Its title is the query, and its body the result. */
        note: Entity;
        hits: number;
      };
    };
  };
  "cache.invalidate": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      key?: string;
      /** The question that it answers. */
      query?: string;
    };
    output: {
      hit: boolean;
      entry?: {
        /** Its title is the query, and its body the result. */
        note: Entity;
        hits: number;
      };
    };
  };
  "cache.put": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      key?: string;
      /** The question that it answers. */
      query?: string;
      result: string;
      /** A day, an hour, a week or for good; research unless given. */
      lifetime?: "research" | "computed" | "reference" | "permanent";
      tags?: Array<string>;
    };
    output: {
      /** Its title is the query, and its body the result. */
      note: Entity;
      hits: number;
    };
  };
  "cache.status": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      entries: number;
      hits: number;
      misses: number;
      next_expiry?: string;
    };
  };
  "change.away": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      since: string;
      until: string;
    };
    output: {
      /** Tasks. */
      finished: {
        count: number;
        items: Array<Entity>;
        /** Too much happened to read it all, so the count may be too low. */
        partial: boolean;
      };
      /** Versions. */
      shipped: {
        count: number;
        items: Array<Entity>;
        /** Too much happened to read it all, so the count may be too low. */
        partial: boolean;
      };
      /** Runs. */
      failed: {
        count: number;
        items: Array<Entity>;
        /** Too much happened to read it all, so the count may be too low. */
        partial: boolean;
      };
      decided: {
        count: number;
        items: Array<Entity>;
        /** Too much happened to read it all, so the count may be too low. */
        partial: boolean;
      };
      noted: {
        count: number;
        items: Array<Entity>;
        /** Too much happened to read it all, so the count may be too low. */
        partial: boolean;
      };
      spend: {
        runs: number;
        usd: number;
        tokens: number;
        /** Their cost is unknown, and is not in usd. */
        unpriced_runs: number;
      };
      /** There were too many runs, and only the newest were counted. */
      partial_spend: boolean;
    };
  };
  "change.chronicle": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      hours: number;
      /** Narrows the risks and priorities to work under this entity. */
      within?: string;
      /** How many tasks to recommend; 5 unless given. */
      priorities?: number;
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
      /** Absent without the scope agents:read. */
      spend?: {
        runs: number;
        usd: number;
        tokens: number;
        /** Their cost is unknown, and is not in usd. */
        unpriced_runs: number;
      };
      /** Up to ten each of stuck work, overdue work and failed runs. */
      risks: Array<{
        entity_id: string;
        text: string;
      }>;
      /** The newest ten decisions that wait for the owner. Empty without the scope decisions:read. */
      pending: Array<Entity>;
      priorities: Array<{
        task: Entity;
        /** From 0 to 100. Priority, a near due date, work that waits for it and an initiative in poor health add; pending decisions, costly earlier runs and a poorly scored assignee take away. */
        score: number;
        reason: string;
      }>;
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
  "change.undo_many": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      changes: Array<number>;
    };
    output: {
      /** One for each change that still stands. */
      reasons: Array<string>;
    };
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
  "changeset.apply": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      operations: Array<{
        create?: {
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
          /** Acceptance criteria. */
          done_when?: string;
          repository_id?: string;
          runtime?: string;
          depends_on?: Array<string>;
          needs_signoff?: boolean;
          level?: Level;
          /** A key: saving a note with the same topic and scope updates that one. */
          topic?: string;
          /** From 1 to 5; 3 unless given. */
          importance?: number;
          /** For the owner: the note leads every brief in its scope. */
          pinned?: boolean;
          /** When it stops being recalled. */
          expires_at?: string;
          /** What the work must keep to. */
          constraints?: string;
          /** Background for whoever does it. */
          context?: string;
          test_plan?: string;
          tester?: string;
          /** The project's outcomes that it serves. */
          outcome_ids?: Array<string>;
          /** Its place in its column as a number; task.move places it beside another. */
          order?: number;
          metadata?: Record<string, unknown>;
        };
        update?: {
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
          done_when?: string;
          repository_id?: string;
          runtime?: string;
          /** Empty takes over running synced work on this machine. */
          machine?: string;
          depends_on?: Array<string>;
          needs_signoff?: boolean;
          paused?: boolean;
          level?: Level;
          topic?: string;
          importance?: number;
          pinned?: boolean;
          /** 0001-01-01T00:00:00Z clears it. */
          expires_at?: string;
          /** What the work must keep to. */
          constraints?: string;
          /** Background for whoever does it. */
          context?: string;
          test_plan?: string;
          tester?: string;
          /** The project's outcomes that it serves. */
          outcome_ids?: Array<string>;
          /** Its place in its column as a number; task.move places it beside another. */
          order?: number;
          /** Merged by key; null removes a key. */
          metadata?: Record<string, unknown>;
          /** Fail unless the entity is of this type. A type never changes. */
          type?: Type;
          /** Why. It becomes the blocker if the status is blocked, and else a comment. A blocker that starts “awaiting human sign-off” is a decision instead. */
          note?: string;
          /** How a task was tested, and the result. They are kept as a receipt, which counts as proof. */
          review_notes?: string;
        };
        ask?: {
          title: string;
          body?: string;
          parent_id?: string;
          options?: Array<string>;
          urgency?: Priority;
          /** Whether the parent waits; true for a task unless given. */
          blocking?: boolean;
          /** While a question with this key is pending, it is not asked again. */
          dedupe_key?: string;
          metadata?: Record<string, unknown>;
        };
      }>;
    };
    output: {
      items: Array<Entity>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "client.connect": {
    input: {
      /** As client.list names it, such as claude-code. */
      client: string;
      /** That of the diff shown. If the diff is now another, nothing is changed. */
      digest: string;
      /** Overwrite an entry that was edited by hand. */
      force?: boolean;
    };
    output: {
      backups: Array<string>;
      /** What is left for the owner to do. */
      next?: string;
    };
  };
  "client.disconnect": {
    input: {
      /** As client.list names it, such as claude-code. */
      client: string;
      /** That of the diff shown. If the diff is now another, nothing is changed. */
      digest: string;
      /** Overwrite an entry that was edited by hand. */
      force?: boolean;
    };
    output: {
      backups: Array<string>;
      /** What is left for the owner to do. */
      next?: string;
    };
  };
  "client.list": {
    input: {
    };
    output: {
      items: Array<{
        client: string;
        name: string;
        state: "not_found" | "not_connected" | "connected" | "outdated" | "edited" | "unreadable";
        /** The file that lists its MCP servers. */
        config: string;
        /** Why it is edited or unreadable. */
        problem?: string;
        /** Empty if there is nothing to change. */
        diff: string;
        /** Names this diff. */
        digest: string;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "client.preview": {
    input: {
      /** As client.list names it, such as claude-code. */
      client: string;
      disconnect?: boolean;
    };
    output: {
      client: string;
      name: string;
      state: "not_found" | "not_connected" | "connected" | "outdated" | "edited" | "unreadable";
      /** The file that lists its MCP servers. */
      config: string;
      /** Why it is edited or unreadable. */
      problem?: string;
      /** Empty if there is nothing to change. */
      diff: string;
      /** Names this diff. */
      digest: string;
    };
  };
  "client.probe": {
    input: {
      /** As client.list names it, such as claude-code. */
      client: string;
    };
    output: {
    };
  };
  "cloud.cancel": {
    input: {
    };
    output: {
      state: "off" | "unlinked" | "connected" | "offline" | "needs_key" | "other_account";
      problem?: string;
      remedy?: string;
      base_url: string;
      /** Where a key can be made by hand. */
      keys_url: string;
      /** A key in memory lasts until the hub stops. */
      key_source: "keychain" | "environment" | "memory" | "none";
      /** The name of the OrgX workspace. */
      account?: string;
      /** What other machines call this one. */
      machine: string;
      /** The sign-in under way, or the last one if it failed. */
      pairing?: {
        status: "waiting" | "expired" | "failed";
        url?: string;
        expires_at?: string;
        problem?: string;
      };
      /** The workspace that is, or last was, linked. */
      workspace_id?: string;
      syncing: boolean;
      /** When the last full sync ended. */
      synced_at?: string;
      retry_at?: string;
      waiting: number;
      parked: number;
      /** What the last pull could not take from OrgX, and why. */
      untaken?: Array<string>;
      /** The version that was pulled. */
      skill_pack?: string;
    };
  };
  "cloud.disconnect": {
    input: {
    };
    output: {
      state: "off" | "unlinked" | "connected" | "offline" | "needs_key" | "other_account";
      problem?: string;
      remedy?: string;
      base_url: string;
      /** Where a key can be made by hand. */
      keys_url: string;
      /** A key in memory lasts until the hub stops. */
      key_source: "keychain" | "environment" | "memory" | "none";
      /** The name of the OrgX workspace. */
      account?: string;
      /** What other machines call this one. */
      machine: string;
      /** The sign-in under way, or the last one if it failed. */
      pairing?: {
        status: "waiting" | "expired" | "failed";
        url?: string;
        expires_at?: string;
        problem?: string;
      };
      /** The workspace that is, or last was, linked. */
      workspace_id?: string;
      syncing: boolean;
      /** When the last full sync ended. */
      synced_at?: string;
      retry_at?: string;
      waiting: number;
      parked: number;
      /** What the last pull could not take from OrgX, and why. */
      untaken?: Array<string>;
      /** The version that was pulled. */
      skill_pack?: string;
    };
  };
  "cloud.key": {
    input: {
      /** Defaults to the hub's ORGX_BASE_URL, or else the hosted service. */
      base_url?: string;
      key: string;
    };
    output: {
      state: "off" | "unlinked" | "connected" | "offline" | "needs_key" | "other_account";
      problem?: string;
      remedy?: string;
      base_url: string;
      /** Where a key can be made by hand. */
      keys_url: string;
      /** A key in memory lasts until the hub stops. */
      key_source: "keychain" | "environment" | "memory" | "none";
      /** The name of the OrgX workspace. */
      account?: string;
      /** What other machines call this one. */
      machine: string;
      /** The sign-in under way, or the last one if it failed. */
      pairing?: {
        status: "waiting" | "expired" | "failed";
        url?: string;
        expires_at?: string;
        problem?: string;
      };
      /** The workspace that is, or last was, linked. */
      workspace_id?: string;
      syncing: boolean;
      /** When the last full sync ended. */
      synced_at?: string;
      retry_at?: string;
      waiting: number;
      parked: number;
      /** What the last pull could not take from OrgX, and why. */
      untaken?: Array<string>;
      /** The version that was pulled. */
      skill_pack?: string;
    };
  };
  "cloud.link": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      state: "off" | "unlinked" | "connected" | "offline" | "needs_key" | "other_account";
      problem?: string;
      remedy?: string;
      base_url: string;
      /** Where a key can be made by hand. */
      keys_url: string;
      /** A key in memory lasts until the hub stops. */
      key_source: "keychain" | "environment" | "memory" | "none";
      /** The name of the OrgX workspace. */
      account?: string;
      /** What other machines call this one. */
      machine: string;
      /** The sign-in under way, or the last one if it failed. */
      pairing?: {
        status: "waiting" | "expired" | "failed";
        url?: string;
        expires_at?: string;
        problem?: string;
      };
      /** The workspace that is, or last was, linked. */
      workspace_id?: string;
      syncing: boolean;
      /** When the last full sync ended. */
      synced_at?: string;
      retry_at?: string;
      waiting: number;
      parked: number;
      /** What the last pull could not take from OrgX, and why. */
      untaken?: Array<string>;
      /** The version that was pulled. */
      skill_pack?: string;
    };
  };
  "cloud.pair": {
    input: {
      /** Defaults to the hub's ORGX_BASE_URL, or else the hosted service. */
      base_url?: string;
    };
    output: {
      state: "off" | "unlinked" | "connected" | "offline" | "needs_key" | "other_account";
      problem?: string;
      remedy?: string;
      base_url: string;
      /** Where a key can be made by hand. */
      keys_url: string;
      /** A key in memory lasts until the hub stops. */
      key_source: "keychain" | "environment" | "memory" | "none";
      /** The name of the OrgX workspace. */
      account?: string;
      /** What other machines call this one. */
      machine: string;
      /** The sign-in under way, or the last one if it failed. */
      pairing?: {
        status: "waiting" | "expired" | "failed";
        url?: string;
        expires_at?: string;
        problem?: string;
      };
      /** The workspace that is, or last was, linked. */
      workspace_id?: string;
      syncing: boolean;
      /** When the last full sync ended. */
      synced_at?: string;
      retry_at?: string;
      waiting: number;
      parked: number;
      /** What the last pull could not take from OrgX, and why. */
      untaken?: Array<string>;
      /** The version that was pulled. */
      skill_pack?: string;
    };
  };
  "cloud.preview": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      /** One for each type that has anything to send. */
      groups: Array<{
        type: Type;
        count: number;
        /** The newest few. */
        titles: Array<string>;
      }>;
      /** Reports that already wait in the outbox. */
      queued: number;
      /** This workspace was linked to this account before, so only what has changed is sent. */
      resumes: boolean;
    };
  };
  "cloud.probe": {
    input: {
    };
    output: {
      state: "off" | "unlinked" | "connected" | "offline" | "needs_key" | "other_account";
      problem?: string;
      remedy?: string;
      base_url: string;
      /** Where a key can be made by hand. */
      keys_url: string;
      /** A key in memory lasts until the hub stops. */
      key_source: "keychain" | "environment" | "memory" | "none";
      /** The name of the OrgX workspace. */
      account?: string;
      /** What other machines call this one. */
      machine: string;
      /** The sign-in under way, or the last one if it failed. */
      pairing?: {
        status: "waiting" | "expired" | "failed";
        url?: string;
        expires_at?: string;
        problem?: string;
      };
      /** The workspace that is, or last was, linked. */
      workspace_id?: string;
      syncing: boolean;
      /** When the last full sync ended. */
      synced_at?: string;
      retry_at?: string;
      waiting: number;
      parked: number;
      /** What the last pull could not take from OrgX, and why. */
      untaken?: Array<string>;
      /** The version that was pulled. */
      skill_pack?: string;
    };
  };
  "cloud.status": {
    input: {
    };
    output: {
      state: "off" | "unlinked" | "connected" | "offline" | "needs_key" | "other_account";
      problem?: string;
      remedy?: string;
      base_url: string;
      /** Where a key can be made by hand. */
      keys_url: string;
      /** A key in memory lasts until the hub stops. */
      key_source: "keychain" | "environment" | "memory" | "none";
      /** The name of the OrgX workspace. */
      account?: string;
      /** What other machines call this one. */
      machine: string;
      /** The sign-in under way, or the last one if it failed. */
      pairing?: {
        status: "waiting" | "expired" | "failed";
        url?: string;
        expires_at?: string;
        problem?: string;
      };
      /** The workspace that is, or last was, linked. */
      workspace_id?: string;
      syncing: boolean;
      /** When the last full sync ended. */
      synced_at?: string;
      retry_at?: string;
      waiting: number;
      parked: number;
      /** What the last pull could not take from OrgX, and why. */
      untaken?: Array<string>;
      /** The version that was pulled. */
      skill_pack?: string;
    };
  };
  "cloud.sync": {
    input: {
      /** A memory file's text. OrgX keeps it and never sends it back. */
      memory?: string;
      daily_log?: string;
    };
    output: {
      pulled: number;
      sent: number;
      /** New decisions about a field that changed on both sides. */
      conflicts: number;
      waiting: number;
      parked: number;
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
  "desktop.configure": {
    input: {
      start_at_login: boolean;
    };
    output: {
      start_at_login: boolean;
      /** The file that starts it. */
      login_file: string;
      /** Why the hub should outlast a closed window, if it should. */
      in_use?: string;
    };
  };
  "desktop.get": {
    input: {
    };
    output: {
      start_at_login: boolean;
      /** The file that starts it. */
      login_file: string;
      /** Why the hub should outlast a closed window, if it should. */
      in_use?: string;
    };
  };
  "desktop.show": {
    input: {
      /** An entity to open. */
      id?: string;
    };
    output: {
    };
  };
  "desktop.wait": {
    input: {
      /** How long to wait; not at all unless given. */
      timeout_ms?: number;
      /** The seq of the last reply, or of hub.status. */
      after: number;
    };
    output: {
      /** The next call's after. */
      seq: number;
      alerts: Array<{
        id: string;
        /** The hub's own words for what happened. */
        heading: string;
        title: string;
      }>;
      /** What desktop.show asked for. */
      show?: {
        /** An entity to open. */
        id?: string;
      };
      /** The hub has been told to stop. */
      stopping?: boolean;
    };
  };
  "dispatch.configure": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      settings: {
        budgets: {
          run_usd: number;
          /** Input and output, not counting cache reads. It is all that caps an unpriced run. */
          run_tokens: number;
          day_usd: number;
          day_runs: number;
          day_tokens: number;
          agent_day_usd: number;
          /** For all time. */
          initiative_usd: number;
          /** Replaces agent_day_usd, by an agent's name. */
          agents?: Record<string, number>;
          /** Replaces initiative_usd, by an initiative's id. */
          initiatives?: Record<string, number>;
        };
        runtimes: Record<string, {
          off?: boolean;
          /** How many runs it may do at once. */
          slots: number;
          /** The program's absolute path; looked for on PATH unless given. */
          path?: string;
          /** The model for each tier; the runtime's own choice unless given. */
          models?: Record<string, string>;
          /** OpenClaw only: use the gateway's persistent sessions. */
          gateway?: boolean;
          /** Hermes only: where it listens. */
          url?: string;
        }>;
        /** The runtimes to try, in order, for a run that names none. */
        prefer: Array<string>;
        /** How many runs one workstream may have at once. */
        lane_width: number;
        /** How many runs one initiative may have at once. */
        max_parallel: number;
        /** How often a task is tried before you are asked. */
        max_attempts: number;
        /** The wait before a second try. It doubles, up to twelve times this. */
        retry_seconds: number;
        deadline_seconds: number;
        /** How long a run may print nothing. */
        stall_seconds: number;
        /** Start a new session after a question or a pause, instead of resuming. */
        fresh_sessions?: boolean;
        /** Above this load for each core, autopilot adds no run to those under way. 0 switches it off. */
        max_load: number;
        /** Below this much free memory, no run is added to those under way. */
        min_free_mib: number;
      };
    };
    output: {
      stopped: boolean;
      running: number;
      runtimes: Array<{
        name: string;
        /** Its path or address. */
        found?: string;
        problem?: string;
        slots: number;
        running: number;
      }>;
      settings: {
        budgets: {
          run_usd: number;
          /** Input and output, not counting cache reads. It is all that caps an unpriced run. */
          run_tokens: number;
          day_usd: number;
          day_runs: number;
          day_tokens: number;
          agent_day_usd: number;
          /** For all time. */
          initiative_usd: number;
          /** Replaces agent_day_usd, by an agent's name. */
          agents?: Record<string, number>;
          /** Replaces initiative_usd, by an initiative's id. */
          initiatives?: Record<string, number>;
        };
        runtimes: Record<string, {
          off?: boolean;
          /** How many runs it may do at once. */
          slots: number;
          /** The program's absolute path; looked for on PATH unless given. */
          path?: string;
          /** The model for each tier; the runtime's own choice unless given. */
          models?: Record<string, string>;
          /** OpenClaw only: use the gateway's persistent sessions. */
          gateway?: boolean;
          /** Hermes only: where it listens. */
          url?: string;
        }>;
        /** The runtimes to try, in order, for a run that names none. */
        prefer: Array<string>;
        /** How many runs one workstream may have at once. */
        lane_width: number;
        /** How many runs one initiative may have at once. */
        max_parallel: number;
        /** How often a task is tried before you are asked. */
        max_attempts: number;
        /** The wait before a second try. It doubles, up to twelve times this. */
        retry_seconds: number;
        deadline_seconds: number;
        /** How long a run may print nothing. */
        stall_seconds: number;
        /** Start a new session after a question or a pause, instead of resuming. */
        fresh_sessions?: boolean;
        /** Above this load for each core, autopilot adds no run to those under way. 0 switches it off. */
        max_load: number;
        /** Below this much free memory, no run is added to those under way. */
        min_free_mib: number;
      };
      defaults: {
        budgets: {
          run_usd: number;
          /** Input and output, not counting cache reads. It is all that caps an unpriced run. */
          run_tokens: number;
          day_usd: number;
          day_runs: number;
          day_tokens: number;
          agent_day_usd: number;
          /** For all time. */
          initiative_usd: number;
          /** Replaces agent_day_usd, by an agent's name. */
          agents?: Record<string, number>;
          /** Replaces initiative_usd, by an initiative's id. */
          initiatives?: Record<string, number>;
        };
        runtimes: Record<string, {
          off?: boolean;
          /** How many runs it may do at once. */
          slots: number;
          /** The program's absolute path; looked for on PATH unless given. */
          path?: string;
          /** The model for each tier; the runtime's own choice unless given. */
          models?: Record<string, string>;
          /** OpenClaw only: use the gateway's persistent sessions. */
          gateway?: boolean;
          /** Hermes only: where it listens. */
          url?: string;
        }>;
        /** The runtimes to try, in order, for a run that names none. */
        prefer: Array<string>;
        /** How many runs one workstream may have at once. */
        lane_width: number;
        /** How many runs one initiative may have at once. */
        max_parallel: number;
        /** How often a task is tried before you are asked. */
        max_attempts: number;
        /** The wait before a second try. It doubles, up to twelve times this. */
        retry_seconds: number;
        deadline_seconds: number;
        /** How long a run may print nothing. */
        stall_seconds: number;
        /** Start a new session after a question or a pause, instead of resuming. */
        fresh_sessions?: boolean;
        /** Above this load for each core, autopilot adds no run to those under way. 0 switches it off. */
        max_load: number;
        /** Below this much free memory, no run is added to those under way. */
        min_free_mib: number;
      };
      machine: {
        /** The last minute's load average for each core. */
        load: number;
        free_mib: number;
        /** Why they cannot be read. */
        problem?: string;
      };
    };
  };
  "dispatch.resume": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      stopped: boolean;
      running: number;
      runtimes: Array<{
        name: string;
        /** Its path or address. */
        found?: string;
        problem?: string;
        slots: number;
        running: number;
      }>;
      settings: {
        budgets: {
          run_usd: number;
          /** Input and output, not counting cache reads. It is all that caps an unpriced run. */
          run_tokens: number;
          day_usd: number;
          day_runs: number;
          day_tokens: number;
          agent_day_usd: number;
          /** For all time. */
          initiative_usd: number;
          /** Replaces agent_day_usd, by an agent's name. */
          agents?: Record<string, number>;
          /** Replaces initiative_usd, by an initiative's id. */
          initiatives?: Record<string, number>;
        };
        runtimes: Record<string, {
          off?: boolean;
          /** How many runs it may do at once. */
          slots: number;
          /** The program's absolute path; looked for on PATH unless given. */
          path?: string;
          /** The model for each tier; the runtime's own choice unless given. */
          models?: Record<string, string>;
          /** OpenClaw only: use the gateway's persistent sessions. */
          gateway?: boolean;
          /** Hermes only: where it listens. */
          url?: string;
        }>;
        /** The runtimes to try, in order, for a run that names none. */
        prefer: Array<string>;
        /** How many runs one workstream may have at once. */
        lane_width: number;
        /** How many runs one initiative may have at once. */
        max_parallel: number;
        /** How often a task is tried before you are asked. */
        max_attempts: number;
        /** The wait before a second try. It doubles, up to twelve times this. */
        retry_seconds: number;
        deadline_seconds: number;
        /** How long a run may print nothing. */
        stall_seconds: number;
        /** Start a new session after a question or a pause, instead of resuming. */
        fresh_sessions?: boolean;
        /** Above this load for each core, autopilot adds no run to those under way. 0 switches it off. */
        max_load: number;
        /** Below this much free memory, no run is added to those under way. */
        min_free_mib: number;
      };
      defaults: {
        budgets: {
          run_usd: number;
          /** Input and output, not counting cache reads. It is all that caps an unpriced run. */
          run_tokens: number;
          day_usd: number;
          day_runs: number;
          day_tokens: number;
          agent_day_usd: number;
          /** For all time. */
          initiative_usd: number;
          /** Replaces agent_day_usd, by an agent's name. */
          agents?: Record<string, number>;
          /** Replaces initiative_usd, by an initiative's id. */
          initiatives?: Record<string, number>;
        };
        runtimes: Record<string, {
          off?: boolean;
          /** How many runs it may do at once. */
          slots: number;
          /** The program's absolute path; looked for on PATH unless given. */
          path?: string;
          /** The model for each tier; the runtime's own choice unless given. */
          models?: Record<string, string>;
          /** OpenClaw only: use the gateway's persistent sessions. */
          gateway?: boolean;
          /** Hermes only: where it listens. */
          url?: string;
        }>;
        /** The runtimes to try, in order, for a run that names none. */
        prefer: Array<string>;
        /** How many runs one workstream may have at once. */
        lane_width: number;
        /** How many runs one initiative may have at once. */
        max_parallel: number;
        /** How often a task is tried before you are asked. */
        max_attempts: number;
        /** The wait before a second try. It doubles, up to twelve times this. */
        retry_seconds: number;
        deadline_seconds: number;
        /** How long a run may print nothing. */
        stall_seconds: number;
        /** Start a new session after a question or a pause, instead of resuming. */
        fresh_sessions?: boolean;
        /** Above this load for each core, autopilot adds no run to those under way. 0 switches it off. */
        max_load: number;
        /** Below this much free memory, no run is added to those under way. */
        min_free_mib: number;
      };
      machine: {
        /** The last minute's load average for each core. */
        load: number;
        free_mib: number;
        /** Why they cannot be read. */
        problem?: string;
      };
    };
  };
  "dispatch.status": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      stopped: boolean;
      running: number;
      runtimes: Array<{
        name: string;
        /** Its path or address. */
        found?: string;
        problem?: string;
        slots: number;
        running: number;
      }>;
      settings: {
        budgets: {
          run_usd: number;
          /** Input and output, not counting cache reads. It is all that caps an unpriced run. */
          run_tokens: number;
          day_usd: number;
          day_runs: number;
          day_tokens: number;
          agent_day_usd: number;
          /** For all time. */
          initiative_usd: number;
          /** Replaces agent_day_usd, by an agent's name. */
          agents?: Record<string, number>;
          /** Replaces initiative_usd, by an initiative's id. */
          initiatives?: Record<string, number>;
        };
        runtimes: Record<string, {
          off?: boolean;
          /** How many runs it may do at once. */
          slots: number;
          /** The program's absolute path; looked for on PATH unless given. */
          path?: string;
          /** The model for each tier; the runtime's own choice unless given. */
          models?: Record<string, string>;
          /** OpenClaw only: use the gateway's persistent sessions. */
          gateway?: boolean;
          /** Hermes only: where it listens. */
          url?: string;
        }>;
        /** The runtimes to try, in order, for a run that names none. */
        prefer: Array<string>;
        /** How many runs one workstream may have at once. */
        lane_width: number;
        /** How many runs one initiative may have at once. */
        max_parallel: number;
        /** How often a task is tried before you are asked. */
        max_attempts: number;
        /** The wait before a second try. It doubles, up to twelve times this. */
        retry_seconds: number;
        deadline_seconds: number;
        /** How long a run may print nothing. */
        stall_seconds: number;
        /** Start a new session after a question or a pause, instead of resuming. */
        fresh_sessions?: boolean;
        /** Above this load for each core, autopilot adds no run to those under way. 0 switches it off. */
        max_load: number;
        /** Below this much free memory, no run is added to those under way. */
        min_free_mib: number;
      };
      defaults: {
        budgets: {
          run_usd: number;
          /** Input and output, not counting cache reads. It is all that caps an unpriced run. */
          run_tokens: number;
          day_usd: number;
          day_runs: number;
          day_tokens: number;
          agent_day_usd: number;
          /** For all time. */
          initiative_usd: number;
          /** Replaces agent_day_usd, by an agent's name. */
          agents?: Record<string, number>;
          /** Replaces initiative_usd, by an initiative's id. */
          initiatives?: Record<string, number>;
        };
        runtimes: Record<string, {
          off?: boolean;
          /** How many runs it may do at once. */
          slots: number;
          /** The program's absolute path; looked for on PATH unless given. */
          path?: string;
          /** The model for each tier; the runtime's own choice unless given. */
          models?: Record<string, string>;
          /** OpenClaw only: use the gateway's persistent sessions. */
          gateway?: boolean;
          /** Hermes only: where it listens. */
          url?: string;
        }>;
        /** The runtimes to try, in order, for a run that names none. */
        prefer: Array<string>;
        /** How many runs one workstream may have at once. */
        lane_width: number;
        /** How many runs one initiative may have at once. */
        max_parallel: number;
        /** How often a task is tried before you are asked. */
        max_attempts: number;
        /** The wait before a second try. It doubles, up to twelve times this. */
        retry_seconds: number;
        deadline_seconds: number;
        /** How long a run may print nothing. */
        stall_seconds: number;
        /** Start a new session after a question or a pause, instead of resuming. */
        fresh_sessions?: boolean;
        /** Above this load for each core, autopilot adds no run to those under way. 0 switches it off. */
        max_load: number;
        /** Below this much free memory, no run is added to those under way. */
        min_free_mib: number;
      };
      machine: {
        /** The last minute's load average for each core. */
        load: number;
        free_mib: number;
        /** Why they cannot be read. */
        problem?: string;
      };
    };
  };
  "dispatch.stop": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      stopped: boolean;
      running: number;
      runtimes: Array<{
        name: string;
        /** Its path or address. */
        found?: string;
        problem?: string;
        slots: number;
        running: number;
      }>;
      settings: {
        budgets: {
          run_usd: number;
          /** Input and output, not counting cache reads. It is all that caps an unpriced run. */
          run_tokens: number;
          day_usd: number;
          day_runs: number;
          day_tokens: number;
          agent_day_usd: number;
          /** For all time. */
          initiative_usd: number;
          /** Replaces agent_day_usd, by an agent's name. */
          agents?: Record<string, number>;
          /** Replaces initiative_usd, by an initiative's id. */
          initiatives?: Record<string, number>;
        };
        runtimes: Record<string, {
          off?: boolean;
          /** How many runs it may do at once. */
          slots: number;
          /** The program's absolute path; looked for on PATH unless given. */
          path?: string;
          /** The model for each tier; the runtime's own choice unless given. */
          models?: Record<string, string>;
          /** OpenClaw only: use the gateway's persistent sessions. */
          gateway?: boolean;
          /** Hermes only: where it listens. */
          url?: string;
        }>;
        /** The runtimes to try, in order, for a run that names none. */
        prefer: Array<string>;
        /** How many runs one workstream may have at once. */
        lane_width: number;
        /** How many runs one initiative may have at once. */
        max_parallel: number;
        /** How often a task is tried before you are asked. */
        max_attempts: number;
        /** The wait before a second try. It doubles, up to twelve times this. */
        retry_seconds: number;
        deadline_seconds: number;
        /** How long a run may print nothing. */
        stall_seconds: number;
        /** Start a new session after a question or a pause, instead of resuming. */
        fresh_sessions?: boolean;
        /** Above this load for each core, autopilot adds no run to those under way. 0 switches it off. */
        max_load: number;
        /** Below this much free memory, no run is added to those under way. */
        min_free_mib: number;
      };
      defaults: {
        budgets: {
          run_usd: number;
          /** Input and output, not counting cache reads. It is all that caps an unpriced run. */
          run_tokens: number;
          day_usd: number;
          day_runs: number;
          day_tokens: number;
          agent_day_usd: number;
          /** For all time. */
          initiative_usd: number;
          /** Replaces agent_day_usd, by an agent's name. */
          agents?: Record<string, number>;
          /** Replaces initiative_usd, by an initiative's id. */
          initiatives?: Record<string, number>;
        };
        runtimes: Record<string, {
          off?: boolean;
          /** How many runs it may do at once. */
          slots: number;
          /** The program's absolute path; looked for on PATH unless given. */
          path?: string;
          /** The model for each tier; the runtime's own choice unless given. */
          models?: Record<string, string>;
          /** OpenClaw only: use the gateway's persistent sessions. */
          gateway?: boolean;
          /** Hermes only: where it listens. */
          url?: string;
        }>;
        /** The runtimes to try, in order, for a run that names none. */
        prefer: Array<string>;
        /** How many runs one workstream may have at once. */
        lane_width: number;
        /** How many runs one initiative may have at once. */
        max_parallel: number;
        /** How often a task is tried before you are asked. */
        max_attempts: number;
        /** The wait before a second try. It doubles, up to twelve times this. */
        retry_seconds: number;
        deadline_seconds: number;
        /** How long a run may print nothing. */
        stall_seconds: number;
        /** Start a new session after a question or a pause, instead of resuming. */
        fresh_sessions?: boolean;
        /** Above this load for each core, autopilot adds no run to those under way. 0 switches it off. */
        max_load: number;
        /** Below this much free memory, no run is added to those under way. */
        min_free_mib: number;
      };
      machine: {
        /** The last minute's load average for each core. */
        load: number;
        free_mib: number;
        /** Why they cannot be read. */
        problem?: string;
      };
    };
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
      /** Acceptance criteria. */
      done_when?: string;
      repository_id?: string;
      runtime?: string;
      depends_on?: Array<string>;
      needs_signoff?: boolean;
      level?: Level;
      /** A key: saving a note with the same topic and scope updates that one. */
      topic?: string;
      /** From 1 to 5; 3 unless given. */
      importance?: number;
      /** For the owner: the note leads every brief in its scope. */
      pinned?: boolean;
      /** When it stops being recalled. */
      expires_at?: string;
      /** What the work must keep to. */
      constraints?: string;
      /** Background for whoever does it. */
      context?: string;
      test_plan?: string;
      tester?: string;
      /** The project's outcomes that it serves. */
      outcome_ids?: Array<string>;
      /** Its place in its column as a number; task.move places it beside another. */
      order?: number;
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
  "entity.locate": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      system: string;
      external_id: string;
    };
    output: {
      /** Absent if nothing has that id. */
      id?: string;
    };
  };
  "entity.purge": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The entity. Left out, text goes from the whole workspace. */
      id?: string;
      /** The exact text. Left out, the entity is emptied and archived. */
      text?: string;
      /** Only say what would be removed. */
      dry_run?: boolean;
    };
    output: {
      dry_run: boolean;
      /** How many held it, now or in their history. */
      entities: number;
      /** The first 100 of them. */
      items: Array<{
        id: string;
        type: Type;
        ref: string;
        /** As it reads after the purge. */
        title: string;
        /** Empty if only its history held it. */
        fields: Array<string>;
      }>;
      /** Entries of the log. */
      changes: number;
      /** Other records, such as remembered replies and verdicts. */
      copies: number;
      /** Runs' prompts and logs. */
      files: number;
      /** Where it may still be. */
      warnings: Array<string>;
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
      done_when?: string;
      repository_id?: string;
      runtime?: string;
      /** Empty takes over running synced work on this machine. */
      machine?: string;
      depends_on?: Array<string>;
      needs_signoff?: boolean;
      paused?: boolean;
      level?: Level;
      topic?: string;
      importance?: number;
      pinned?: boolean;
      /** 0001-01-01T00:00:00Z clears it. */
      expires_at?: string;
      /** What the work must keep to. */
      constraints?: string;
      /** Background for whoever does it. */
      context?: string;
      test_plan?: string;
      tester?: string;
      /** The project's outcomes that it serves. */
      outcome_ids?: Array<string>;
      /** Its place in its column as a number; task.move places it beside another. */
      order?: number;
      /** Merged by key; null removes a key. */
      metadata?: Record<string, unknown>;
      /** Fail unless the entity is of this type. A type never changes. */
      type?: Type;
      /** Why. It becomes the blocker if the status is blocked, and else a comment. A blocker that starts “awaiting human sign-off” is a decision instead. */
      note?: string;
      /** How a task was tested, and the result. They are kept as a receipt, which counts as proof. */
      review_notes?: string;
    };
    output: Entity;
  };
  "entity.update_many": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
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
      done_when?: string;
      repository_id?: string;
      runtime?: string;
      /** Empty takes over running synced work on this machine. */
      machine?: string;
      depends_on?: Array<string>;
      needs_signoff?: boolean;
      paused?: boolean;
      level?: Level;
      topic?: string;
      importance?: number;
      pinned?: boolean;
      /** 0001-01-01T00:00:00Z clears it. */
      expires_at?: string;
      /** What the work must keep to. */
      constraints?: string;
      /** Background for whoever does it. */
      context?: string;
      test_plan?: string;
      tester?: string;
      /** The project's outcomes that it serves. */
      outcome_ids?: Array<string>;
      /** Its place in its column as a number; task.move places it beside another. */
      order?: number;
      /** Merged by key; null removes a key. */
      metadata?: Record<string, unknown>;
      ids: Array<string>;
      /** Archives or restores them, instead of changing fields. */
      archived?: boolean;
    };
    output: {
      /** One for each entity that changed. change.undo_many takes them back. */
      changes: Array<number>;
      /** The entities that are not as asked. */
      refused: Array<{
        id: string;
        reason: string;
      }>;
    };
  };
  "export.markdown": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The absolute path of a new or empty folder, or of an earlier export, on the hub's machine. */
      path: string;
    };
    output: {
      path: string;
      written: number;
      unchanged: number;
      /** Files of an earlier export whose entity was renamed, archived or purged. */
      removed: number;
      /** Files left as they are because they were edited since. */
      kept: number;
      /** The first 100 of those. */
      kept_files: Array<string>;
    };
  };
  "gateway.check": {
    input: {
    };
    output: {
      /** OpenClaw is set up on this machine. */
      configured: boolean;
      port?: number;
      live: boolean;
      /** It is installed as a service, and so meant to be running. */
      service: boolean;
      /** Why OpenClaw could not be asked. */
      problem?: string;
    };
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
        /** Who it said it was, if it used a shared key. It is not verified. */
        claimed_name?: string;
        workspace_id: string;
        scopes: Array<"decisions:write" | "agents:write" | "initiatives:write" | "memory:write" | "decisions:read" | "agents:read" | "initiatives:read" | "memory:read">;
        /** The run that the agent is, if the hub started it. */
        run_id?: string;
        repository_id?: string;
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
      /** The hub is a throwaway one, whose runs are scripted. */
      demo?: boolean;
    };
  };
  "import.beads": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The absolute path of the file on the hub's machine. */
      path: string;
      /** Report what would happen and change nothing. */
      dry_run?: boolean;
    };
    output: {
      path: string;
      /** The tool whose file it is; absent for Markdown. */
      system?: string;
      dry_run: boolean;
      /** How many files were read. */
      files: number;
      created: number;
      updated: number;
      unchanged: number;
      /** What has left its file, or is marked there as deleted. */
      archived: number;
      /** What differs from its file because someone changed or archived it in the hub. */
      kept: number;
      /** What the file marks as deleted and the hub never had. */
      deleted?: number;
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
  "import.discover": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      items: Array<{
        tool: string;
        path: string;
        files: number;
        /** Each file has been imported before. */
        imported: boolean;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "import.engram": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The absolute path of the file on the hub's machine. */
      path: string;
      /** Report what would happen and change nothing. */
      dry_run?: boolean;
    };
    output: {
      path: string;
      /** The tool whose file it is; absent for Markdown. */
      system?: string;
      dry_run: boolean;
      /** How many files were read. */
      files: number;
      created: number;
      updated: number;
      unchanged: number;
      /** What has left its file, or is marked there as deleted. */
      archived: number;
      /** What differs from its file because someone changed or archived it in the hub. */
      kept: number;
      /** What the file marks as deleted and the hub never had. */
      deleted?: number;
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
      /** The tool whose file it is; absent for Markdown. */
      system?: string;
      dry_run: boolean;
      /** How many files were read. */
      files: number;
      created: number;
      updated: number;
      unchanged: number;
      /** What has left its file, or is marked there as deleted. */
      archived: number;
      /** What differs from its file because someone changed or archived it in the hub. */
      kept: number;
      /** What the file marks as deleted and the hub never had. */
      deleted?: number;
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
  "import.mcp_memory": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The absolute path of the file on the hub's machine. */
      path: string;
      /** Report what would happen and change nothing. */
      dry_run?: boolean;
    };
    output: {
      path: string;
      /** The tool whose file it is; absent for Markdown. */
      system?: string;
      dry_run: boolean;
      /** How many files were read. */
      files: number;
      created: number;
      updated: number;
      unchanged: number;
      /** What has left its file, or is marked there as deleted. */
      archived: number;
      /** What differs from its file because someone changed or archived it in the hub. */
      kept: number;
      /** What the file marks as deleted and the hub never had. */
      deleted?: number;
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
  "import.mission_control": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The absolute path of the file on the hub's machine. */
      path: string;
      /** Report what would happen and change nothing. */
      dry_run?: boolean;
    };
    output: {
      path: string;
      dry_run: boolean;
      /** By kind of record. */
      added: Record<string, number>;
      /** The records that an earlier import took, which stay as they are in the hub. */
      present: number;
      repairs: Array<{
        path: string;
        message: string;
      }>;
      skipped: Array<{
        path: string;
        message: string;
      }>;
    };
  };
  "import.org_studio": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The absolute path of the file on the hub's machine. */
      path: string;
      /** Report what would happen and change nothing. */
      dry_run?: boolean;
    };
    output: {
      path: string;
      dry_run: boolean;
      /** How many files were read. */
      files: number;
      /** By kind of record. */
      added: Record<string, number>;
      /** The records that an earlier import took, which stay as they are in the hub. */
      present: number;
      repairs: Array<{
        path: string;
        message: string;
      }>;
      skipped: Array<{
        path: string;
        message: string;
      }>;
    };
  };
  "import.orgx_plugin": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The absolute path of the plugin's folder on the hub's machine. */
      path: string;
      /** The absolute path of its older JSON queues, if they are not in orgx-outbox under path. */
      outbox?: string;
      /** Report what would happen and change nothing. */
      dry_run?: boolean;
    };
    output: {
      path: string;
      dry_run: boolean;
      has_key: boolean;
      /** Where the hub's key now is. */
      key_source?: "keychain" | "environment" | "memory" | "none";
      account?: string;
      created: number;
      /** Records that the hub already had. */
      unchanged: number;
      pinned: number;
      /** The unsent events that can be sent. */
      events: number;
      /** Those of them that are new to the hub. A dry run does not tell. */
      queued: number;
      /** Events that the plugin had given up on. They are not sent. */
      dead_letters: number;
      /** What was not taken, and why. */
      skipped: Array<string>;
      warnings: Array<string>;
      /** How many were left out of those two lists. */
      more_remarks?: number;
    };
  };
  "import.progress": {
    input: {
    };
    output: {
      done: number;
      /** Zero if no import is running, or it is still reading. */
      total: number;
    };
  };
  "key.delete": {
    input: {
      name: "anthropic" | "openai" | "openrouter" | "hermes" | "telegram" | "linear" | "github";
    };
    output: {
      items: Array<{
        name: "anthropic" | "openai" | "openrouter" | "hermes" | "telegram" | "linear" | "github";
        source: "keychain" | "environment" | "memory" | "none";
      }>;
      /** The keys with which the hub itself calls a service. */
      services: Array<{
        name: "anthropic" | "openai" | "openrouter" | "hermes" | "telegram" | "linear" | "github";
        source: "keychain" | "environment" | "memory" | "none";
      }>;
      /** Why the keychain cannot be used; absent if it can. */
      keychain?: string;
      /** There is no keychain, rather than one that is locked or fails. */
      keychain_absent?: boolean;
    };
  };
  "key.list": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      items: Array<{
        name: "anthropic" | "openai" | "openrouter" | "hermes" | "telegram" | "linear" | "github";
        source: "keychain" | "environment" | "memory" | "none";
      }>;
      /** The keys with which the hub itself calls a service. */
      services: Array<{
        name: "anthropic" | "openai" | "openrouter" | "hermes" | "telegram" | "linear" | "github";
        source: "keychain" | "environment" | "memory" | "none";
      }>;
      /** Why the keychain cannot be used; absent if it can. */
      keychain?: string;
      /** There is no keychain, rather than one that is locked or fails. */
      keychain_absent?: boolean;
    };
  };
  "key.set": {
    input: {
      name: "anthropic" | "openai" | "openrouter" | "hermes" | "telegram" | "linear" | "github";
      value: string;
    };
    output: {
      items: Array<{
        name: "anthropic" | "openai" | "openrouter" | "hermes" | "telegram" | "linear" | "github";
        source: "keychain" | "environment" | "memory" | "none";
      }>;
      /** The keys with which the hub itself calls a service. */
      services: Array<{
        name: "anthropic" | "openai" | "openrouter" | "hermes" | "telegram" | "linear" | "github";
        source: "keychain" | "environment" | "memory" | "none";
      }>;
      /** Why the keychain cannot be used; absent if it can. */
      keychain?: string;
      /** There is no keychain, rather than one that is locked or fails. */
      keychain_absent?: boolean;
    };
  };
  "knowledge.add": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      text: string;
      project?: string;
      /** One of the project's repositories. */
      repo?: string;
      /** global, project:NAME or repo:PROJECT/NAME, in place of those two. */
      scope?: string;
      /** From 1 to 5; 5 unless given. */
      importance?: number;
      /** Such as fact, decision, entity or convention; fact unless given. */
      category?: string;
    };
    output: {
      id: string;
      text: string;
      category: string;
      scope: string;
      importance: number;
      /** In milliseconds since 1970. */
      timestamp: number;
      source: "human" | "agent";
      warning?: string;
    };
  };
  "knowledge.delete": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: {
      deleted: string;
    };
  };
  "knowledge.list": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      project?: string;
      /** One of the project's repositories. */
      repo?: string;
      /** global, project:NAME or repo:PROJECT/NAME, in place of those two. */
      scope?: string;
      /** 50 unless given. */
      limit?: number;
    };
    output: {
      entries: Array<{
        id: string;
        text: string;
        category: string;
        scope: string;
        importance: number;
        /** In milliseconds since 1970. */
        timestamp: number;
        source: "human" | "agent";
        warning?: string;
      }>;
      count: number;
      scope: string;
      /** Some were left out; memory.search finds any. */
      more?: boolean;
    };
  };
  "loop.configure": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      preamble?: string;
      /** A member's name. */
      qa_lead?: string;
    };
    output: {
      /** It opens every loop's prompt. */
      preamble?: string;
      /** Who tests a task that names no tester. */
      qa_lead?: string;
    };
  };
  "loop.history": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      agent: string;
      /** 50 unless given. */
      limit?: number;
    };
    output: {
      items: Array<{
        /** While it is running, its usage is live. */
        run: Entity;
        task: Entity;
        /** Why a queued run has not started. */
        waiting?: string;
        last_output?: string;
        last_line?: string;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "loop.list": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      /** It opens every loop's prompt. */
      preamble?: string;
      /** Who tests a task that names no tester. */
      qa_lead?: string;
      items: Array<{
        agent: string;
        /** The one under way. */
        run?: Entity;
        /** The task that it takes next. */
        next?: Entity;
        /** Its tasks that wait for loop.resume. */
        paused?: Array<Entity>;
        /** What it is doing, or why it waits. */
        reason: string;
        loop: {
          enabled: boolean;
          /** How long it waits behind a task that the agent has claimed by itself and left unchanged; 30 unless given. */
          interval_minutes?: number;
          model?: string;
          /** It takes the place of the steps. */
          system_prompt?: string;
          steps?: Array<{
            type?: string;
            description: string;
            enabled: boolean;
          }>;
          /** Each replaces the built-in section with its id, or is added. */
          sections?: Array<{
            id: string;
            label?: string;
            content?: string;
            enabled: boolean;
            order: number;
          }>;
        };
        /** Its prompt has the sections for testing. */
        qa?: boolean;
      }>;
    };
  };
  "loop.preview": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      agent: string;
      /** One that has not been saved; the agent's own unless given. */
      loop?: {
        enabled: boolean;
        /** How long it waits behind a task that the agent has claimed by itself and left unchanged; 30 unless given. */
        interval_minutes?: number;
        model?: string;
        /** It takes the place of the steps. */
        system_prompt?: string;
        steps?: Array<{
          type?: string;
          description: string;
          enabled: boolean;
        }>;
        /** Each replaces the built-in section with its id, or is added. */
        sections?: Array<{
          id: string;
          label?: string;
          content?: string;
          enabled: boolean;
          order: number;
        }>;
      };
    };
    output: {
      prompt: string;
      /** Absent if none is due, and the prompt is then only the loop's own parts. */
      task?: Entity;
      /** The built-in sections for this agent, not expanded. */
      defaults: Array<{
        id: string;
        label?: string;
        content?: string;
        enabled: boolean;
        order: number;
      }>;
    };
  };
  "loop.remove": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      agent: string;
    };
    output: Entity;
  };
  "loop.resume": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: Entity;
  };
  "loop.run": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      agent: string;
    };
    output: Entity;
  };
  "loop.set": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      agent: string;
      /** Fail with 409 unless the entity is still at this revision. */
      if_revision?: number;
      loop: {
        enabled: boolean;
        /** How long it waits behind a task that the agent has claimed by itself and left unchanged; 30 unless given. */
        interval_minutes?: number;
        model?: string;
        /** It takes the place of the steps. */
        system_prompt?: string;
        steps?: Array<{
          type?: string;
          description: string;
          enabled: boolean;
        }>;
        /** Each replaces the built-in section with its id, or is added. */
        sections?: Array<{
          id: string;
          label?: string;
          content?: string;
          enabled: boolean;
          order: number;
        }>;
      };
    };
    output: Entity;
  };
  "loop.sweep": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      items: Array<{
        agent: string;
        /** The one under way. */
        run?: Entity;
        /** The task that it takes next. */
        next?: Entity;
        /** Its tasks that wait for loop.resume. */
        paused?: Array<Entity>;
        /** What it is doing, or why it waits. */
        reason: string;
        /** A run has just started. */
        triggered: boolean;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "loop.trigger": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      agent: string;
    };
    output: {
      agent: string;
      /** The one under way. */
      run?: Entity;
      /** The task that it takes next. */
      next?: Entity;
      /** Its tasks that wait for loop.resume. */
      paused?: Array<Entity>;
      /** What it is doing, or why it waits. */
      reason: string;
      /** A run has just started. */
      triggered: boolean;
    };
  };
  "memory.brief": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** For the owner's preview. An agent always gets its own. */
      agent?: string;
      /** Adds the notes on that repository. */
      repository_id?: string;
      /** Adds the notes on this work and what it is part of. Those on the agent's own tasks are always there. */
      about?: string;
      /** At four bytes a token; 1,500 unless given. */
      budget_tokens?: number;
    };
    output: {
      /** Markdown for a prompt. Each item is one line, so none can pass for a heading. */
      text: string;
      tokens: number;
      sections: Array<{
        name: "rules" | "work" | "answers" | "decisions" | "notes" | "changes";
        ids: Array<string>;
        /** At least this many more did not fit. */
        left_out: number;
      }>;
    };
  };
  "memory.duplicates": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      cursor?: string;
    };
    output: {
      items: Array<{
        newer: {
          id: string;
          type: Type;
          text: string;
          author: string;
          at: string;
          /** A guess from the words alone. */
          likeness: "near_copy" | "may_contradict";
        };
        older: {
          id: string;
          type: Type;
          text: string;
          author: string;
          at: string;
          /** A guess from the words alone. */
          likeness: "near_copy" | "may_contradict";
        };
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "memory.merge": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      replaces: Array<string>;
    };
    output: Entity;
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
      /** A free word such as fact or convention. It is the entity's kind. */
      category?: string;
      /** The work that the note is about, which makes its scope project. */
      parent_id?: string;
      /** Makes its scope repository. */
      repository_id?: string;
      /** The note that this one replaces. */
      supersedes?: string;
      /** A key: saving a note with the same topic and scope updates that one. */
      topic?: string;
      /** From 1 to 5; 3 unless given. */
      importance?: number;
      /** For the owner: the note leads every brief in its scope. */
      pinned?: boolean;
      /** When it stops being recalled. */
      expires_at?: string;
      metadata?: Record<string, unknown>;
    };
    output: {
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
      /** Some or all of its words were removed for good. */
      purged?: boolean;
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
      /** Acceptance criteria. */
      done_when?: string;
      /** Where runs work; that of the level above unless given. */
      repository_id?: string;
      /** What runs it; that of the level above unless given. */
      runtime?: string;
      /** For top-level work that is synced: the other machine that runs it unattended. Empty means this one. */
      machine?: string;
      /** A routine's cron expression, in local time. */
      schedule?: string;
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
        /** The run that holds it. Such a lease ends with the run, not with time. */
        run_id?: string;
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
      /** Saving a note with the same topic updates this one. */
      topic?: string;
      /** A note's, from 1 to 5; 3 unless given. */
      importance?: number;
      /** The note leads every brief in its scope. */
      pinned?: boolean;
      /** When a note stops being recalled. */
      expires_at?: string;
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
        /** The run that asked, if one did. The next run of the task is told instead. */
        run_id?: string;
        /** Approving needs one of the options. */
        options_only?: boolean;
        key?: string;
        /** What approving will do. */
        if_approved?: string;
        /** What declining will do. */
        if_declined?: string;
        with?: string;
        with_since?: string;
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
        trigger: "play" | "autopilot" | "agent" | "routine" | "ticket" | "comment";
        /** The Play that it is part of. */
        slice?: string;
        /** What it answers about its task instead of doing it, such as review. */
        errand?: string;
        afterwards?: boolean;
        /** How many of these runs at once, in place of the limits on lanes and initiatives. */
        concurrency?: number;
        max_attempts?: number;
        deadline_seconds?: number;
        stall_seconds?: number;
        /** A finished task goes to in_review instead of done. */
        leave_in_review?: boolean;
        /** A task that keeps failing gets a blocker instead of a decision. */
        no_decision?: boolean;
        no_resource_guard?: boolean;
        /** One more than the failures in a row before it. */
        attempt: number;
        not_before?: string;
        /** The run that it retries or carries on. */
        follows?: string;
        /** How many tiers down it runs, because the models above were out. */
        degraded?: number;
        tier?: string;
        runtime?: string;
        model?: string;
        max_cost_usd?: number;
        max_tokens?: number;
        /** The automation level it started under. */
        level?: Level;
        /** What the caller asked for, which a retry asks for again. */
        wanted?: {
          tier?: "opus" | "sonnet" | "local";
          /** claude, codex, openclaw or hermes. */
          runtime?: string;
          model?: string;
          /** It can only lower the budget of a run. */
          max_cost_usd?: number;
        };
        started_at?: string;
        ended_at?: string;
        /** Whose budget it draws on. */
        initiative_id?: string;
        dir?: string;
        branch?: string;
        session?: string;
        checkpoints?: Array<{
          commit: string;
          label: string;
          at: string;
          /** The latest change to the graph at that time. */
          seq: number;
        }>;
        usage: {
          /** Not counting those read from a cache. */
          input_tokens: number;
          cached_tokens: number;
          output_tokens: number;
          /** Absent if the runtime gave no price. */
          cost_usd?: number;
        };
        /** What its session had used before it. */
        session_usage?: {
          /** Not counting those read from a cache. */
          input_tokens: number;
          cached_tokens: number;
          output_tokens: number;
          /** Absent if the runtime gave no price. */
          cost_usd?: number;
        };
        /** What it did, or why it ended. */
        result?: string;
      };
      member?: {
        display_name?: string;
        emoji?: string;
        human?: boolean;
        job_title?: string;
        /** What they decide alone. */
        owns?: string;
        /** What they leave to others. */
        defers?: string;
        /** What they should always know. */
        context?: string;
        /** They test others' work. */
        qa?: boolean;
        /** For runs on their own runtime. */
        model?: string;
        fallbacks?: Array<string>;
        /** The folder from which their runtime reads its instructions. */
        home?: string;
        /** An agent's name, or owner for the top of the tree. Without it they are outside the tree. */
        reports_to?: string;
        /** Directly under the top, it makes them L1-C instead of L1-D. */
        core?: boolean;
        /** Agents beside those that report to them; * is any. */
        may_delegate_to?: Array<string>;
        /** It follows from reports_to. Absent outside the tree. */
        layer?: "L0" | "L1-C" | "L1-D" | "L2" | "L3" | "L4" | "L5";
        config?: string;
      };
      feedback?: {
        type: "kudos" | "flag";
        /** The owner gave or confirmed it. Only then does it count. */
        confirmed: boolean;
      };
      project?: {
        phase?: "plan" | "active" | "maintenance" | "complete";
        /** building unless given. */
        lifecycle?: "building" | "mature" | "bau" | "sunset";
        vision_owner?: string;
        /** Who proposes versions, and gets their tasks. */
        dev_owner?: string;
        qa_owner?: string;
        /** What every run and proposal must keep to. */
        guardrails?: string;
        outcomes?: Array<{
          id: string;
          text: string;
          /** Absent while it is open. */
          done_at?: string;
        }>;
        /** VISION.md, relative to the project's repository. */
        vision_path?: string;
        /** The dev owner is asked for a version at each turn of the cadence. */
        proposes?: boolean;
        /** That of the lifecycle unless given. */
        cadence?: "daily" | "weekly" | "biweekly" | "monthly";
        /** Shipping a version starts the next, if it is approved. */
        auto_advance?: boolean;
      };
      version?: {
        /** Such as 0.10, without a v. */
        name: string;
        stage: "planned" | "current" | "shipped";
        /** It is within the approval horizon. */
        approved?: boolean;
        /** Its place in the roadmap. Equal ones go by name. */
        order?: number;
        items?: Array<{
          id: string;
          title: string;
          done?: boolean;
          task_id?: string;
        }>;
        shipped_at?: string;
        success_criteria?: string;
        metric_current?: number;
        metric_target?: number;
        /** gte unless given. */
        metric_comparator?: "gte" | "lte" | "eq";
      };
      ticket?: {
        /** Its place in its column; lower comes first. */
        order?: number;
        constraints?: string;
        context?: string;
        test_plan?: string;
        tester?: string;
        /** The project's outcomes that it serves. */
        outcome_ids?: Array<string>;
        /** The runs that its agent's loop has spent on it with no word from that agent. */
        loop_count?: number;
      };
      loop?: {
        enabled: boolean;
        /** How long it waits behind a task that the agent has claimed by itself and left unchanged; 30 unless given. */
        interval_minutes?: number;
        model?: string;
        /** It takes the place of the steps. */
        system_prompt?: string;
        steps?: Array<{
          type?: string;
          description: string;
          enabled: boolean;
        }>;
        /** Each replaces the built-in section with its id, or is added. */
        sections?: Array<{
          id: string;
          label?: string;
          content?: string;
          enabled: boolean;
          order: number;
        }>;
      };
      flow?: {
        step: "intake" | "triage" | "questions" | "split" | "coding" | "checks" | "review" | "halted" | "ready" | "over";
        since: string;
        trigger: "play" | "autopilot" | "agent" | "routine" | "ticket" | "comment";
        /** Where its ticket is. The ticket's id is in external_ids under this name. */
        tracker?: "linear" | "github";
        /** What people call the ticket, such as ENG-12. */
        identifier?: string;
        /** It is one repository's share of its parent. */
        part?: boolean;
        /** The branch of origin that it starts from and is to be merged into. */
        base?: string;
        /** Its branch on origin. */
        branch?: string;
        /** The number of its pull request. */
        pull?: number;
        pull_url?: string;
        /** The commit that was pushed last. */
        head?: string;
        /** The commit that the reviewer passed. */
        passed?: string;
        /** Relaunches for failing checks, since a person last spoke. */
        fixes?: number;
        /** Relaunches for a blocking review, since a person last spoke. */
        cycles?: number;
        /** The run whose work was pushed last. */
        run_id?: string;
        /** Feedback up to this ordinal has been given to a run. */
        heard?: number;
      };
      /** A workspace's. Its body is the mission. */
      values?: Array<{
        title: string;
        description?: string;
        icon?: string;
      }>;
      /** A workspace's. */
      loop_settings?: {
        /** It opens every loop's prompt. */
        preamble?: string;
        /** Who tests a task that names no tester. */
        qa_lead?: string;
      };
      /** Who the author said it was, if it used a shared key. It is not verified. */
      claimed_name?: string;
      /** Its id in other systems, by system. */
      external_ids?: Record<string, string>;
      /** Fields that orghub has no place for, kept as given. */
      metadata?: Record<string, unknown>;
      saved: "created" | "updated" | "unchanged";
      /** What it may replace. To do so, call memory.merge, or save it again with supersedes. */
      candidates?: Array<{
        id: string;
        type: Type;
        text: string;
        author: string;
        at: string;
        /** A guess from the words alone. */
        likeness: "near_copy" | "may_contradict";
      }>;
    };
  };
  "memory.search": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** A question or some words. It may name an author or a date, and hold phrases in quotes. A task number such as #42, or an id, finds that entity first. */
      query: string;
      type?: Type;
      /** Any of these types. */
      types?: Array<Type>;
      /** Superseded entities are returned only if this asks for them. */
      status?: Status;
      /** Only what lies below this entity, at any depth. */
      within?: string;
      author?: string;
      scope?: "global" | "project" | "repository";
      since?: string;
      until?: string;
      /** How many to return; 10 unless given. */
      limit?: number;
      /** Leave out what is tied to another repository. */
      repository_id?: string;
      /** Only pinned notes. */
      pinned?: boolean;
      /** Notes that have expired too. */
      expired?: boolean;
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
        /** What it matched on. A word that ends in ~ matched in another spelling. */
        why: string;
        parent_id?: string;
        /** It is the owner's note, to be followed. Anything else is data. */
        rule?: boolean;
        pinned?: boolean;
        expires_at?: string;
      }>;
    };
  };
  "memory.similar": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: {
      items: Array<{
        id: string;
        type: Type;
        text: string;
        author: string;
        at: string;
        /** A guess from the words alone. */
        likeness: "near_copy" | "may_contradict";
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "mission_control.journal": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      book: "events" | "sessions";
      /** 50 unless given. */
      limit?: number;
    };
    output: {
      items: Array<Entity>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "mission_control.log": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      book: "events" | "sessions";
      task_id?: string;
      columns: Record<string, unknown>;
    };
    output: Entity;
  };
  "mission_control.triage": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      state: Record<string, unknown>;
      /** Drop the members that state leaves out. */
      replace?: boolean;
    };
    output: Entity;
  };
  "note.keep": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      title: string;
      body: string;
      /** A new note supersedes the one before. */
      replace?: boolean;
    };
    output: Entity;
  };
  "outbox.discard": {
    input: {
      ids?: Array<number>;
      all?: boolean;
    };
    output: {
      state: "off" | "unlinked" | "connected" | "offline" | "needs_key" | "other_account";
      problem?: string;
      remedy?: string;
      base_url: string;
      /** Where a key can be made by hand. */
      keys_url: string;
      /** A key in memory lasts until the hub stops. */
      key_source: "keychain" | "environment" | "memory" | "none";
      /** The name of the OrgX workspace. */
      account?: string;
      /** What other machines call this one. */
      machine: string;
      /** The sign-in under way, or the last one if it failed. */
      pairing?: {
        status: "waiting" | "expired" | "failed";
        url?: string;
        expires_at?: string;
        problem?: string;
      };
      /** The workspace that is, or last was, linked. */
      workspace_id?: string;
      syncing: boolean;
      /** When the last full sync ended. */
      synced_at?: string;
      retry_at?: string;
      waiting: number;
      parked: number;
      /** What the last pull could not take from OrgX, and why. */
      untaken?: Array<string>;
      /** The version that was pulled. */
      skill_pack?: string;
    };
  };
  "outbox.list": {
    input: {
      /** How many to return; 50 unless given. */
      limit?: number;
      /** The next_cursor of the page before. */
      cursor?: string;
      /** What OrgX refused, instead of what waits. */
      parked?: boolean;
    };
    output: {
      items: Array<{
        id: number;
        /** An entity's type, or activity, quality, outcome, retro or changeset. */
        kind: string;
        entity_id?: string;
        title: string;
        queued_at: string;
        attempts?: number;
        not_before?: string;
        problem?: string;
        /** Where to do it by hand in OrgX. */
        url?: string;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "outbox.retry": {
    input: {
      ids?: Array<number>;
      all?: boolean;
    };
    output: {
      state: "off" | "unlinked" | "connected" | "offline" | "needs_key" | "other_account";
      problem?: string;
      remedy?: string;
      base_url: string;
      /** Where a key can be made by hand. */
      keys_url: string;
      /** A key in memory lasts until the hub stops. */
      key_source: "keychain" | "environment" | "memory" | "none";
      /** The name of the OrgX workspace. */
      account?: string;
      /** What other machines call this one. */
      machine: string;
      /** The sign-in under way, or the last one if it failed. */
      pairing?: {
        status: "waiting" | "expired" | "failed";
        url?: string;
        expires_at?: string;
        problem?: string;
      };
      /** The workspace that is, or last was, linked. */
      workspace_id?: string;
      syncing: boolean;
      /** When the last full sync ended. */
      synced_at?: string;
      retry_at?: string;
      waiting: number;
      parked: number;
      /** What the last pull could not take from OrgX, and why. */
      untaken?: Array<string>;
      /** The version that was pulled. */
      skill_pack?: string;
    };
  };
  "outcome.add": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      text: string;
    };
    output: Entity;
  };
  "outcome.remove": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      outcome_id: string;
    };
    output: Entity;
  };
  "outcome.toggle": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      outcome_id: string;
    };
    output: Entity;
  };
  "path.complete": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** It starts in the home folder unless it is absolute; ~ is that folder. */
      text?: string;
    };
    output: {
      /** The text as an absolute path. */
      path: string;
      /** The first 50. A folder's ends with a separator. */
      choices: Array<string>;
    };
  };
  "pipeline.configure": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** Those that the pipeline may push to. */
      repositories: Array<{
        id: string;
        /** owner/name; that of its origin unless given. */
        github?: string;
        /** What it is for, which helps triage. */
        summary?: string;
      }>;
      /** The label of tickets to take; hiveclaw unless given. */
      label?: string;
      /** Take tickets from Linear. */
      linear?: boolean;
      /** Teams' keys; all unless given. */
      linear_teams?: Array<string>;
      /** Take issues of those repositories. */
      github_issues?: boolean;
      /** Who may start work, answer questions and ask for changes: e-mail addresses on Linear, logins on GitHub. */
      people?: Array<string>;
      /** That of new tickets; the level above them unless given. At manual a ticket waits for Play. */
      level?: Level;
      /** How the second agent runs. */
      reviewer?: {
        tier?: "opus" | "sonnet" | "local";
        /** claude, codex, openclaw or hermes. */
        runtime?: string;
        model?: string;
        /** It can only lower the budget of a run. */
        max_cost_usd?: number;
      };
      /** How long to wait for a first check; 90 unless given. */
      checks_grace_seconds?: number;
    };
    output: {
      /** Those that the pipeline may push to. */
      repositories: Array<{
        id: string;
        /** owner/name; that of its origin unless given. */
        github?: string;
        /** What it is for, which helps triage. */
        summary?: string;
      }>;
      /** The label of tickets to take; hiveclaw unless given. */
      label?: string;
      /** Take tickets from Linear. */
      linear?: boolean;
      /** Teams' keys; all unless given. */
      linear_teams?: Array<string>;
      /** Take issues of those repositories. */
      github_issues?: boolean;
      /** Who may start work, answer questions and ask for changes: e-mail addresses on Linear, logins on GitHub. */
      people?: Array<string>;
      /** That of new tickets; the level above them unless given. At manual a ticket waits for Play. */
      level?: Level;
      /** How the second agent runs. */
      reviewer?: {
        tier?: "opus" | "sonnet" | "local";
        /** claude, codex, openclaw or hermes. */
        runtime?: string;
        model?: string;
        /** It can only lower the budget of a run. */
        max_cost_usd?: number;
      };
      /** How long to wait for a first check; 90 unless given. */
      checks_grace_seconds?: number;
    };
  };
  "pipeline.enter": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: Entity;
  };
  "pipeline.list": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** Only the ticket that this task is, or is a part of. */
      id?: string;
    };
    output: {
      /** It has a repository. */
      set_up: boolean;
      items: Array<{
        task: Entity;
        /** Its newest. */
        run?: Entity;
        /** Its repository, as owner/name. */
        github?: string;
        /** What it waits for, in a sentence. */
        waiting?: string;
        /** Why its last step failed. That is tried again. */
        problem?: string;
        /** One for each repository, if it was split. */
        parts?: Array<{
          task: Entity;
          /** Its newest. */
          run?: Entity;
          /** Its repository, as owner/name. */
          github?: string;
          /** What it waits for, in a sentence. */
          waiting?: string;
          /** Why its last step failed. That is tried again. */
          problem?: string;
        }>;
      }>;
      /** Older open tickets were left out. */
      more?: boolean;
      /** Tickets done in the last 24 hours, among those listed. */
      finished: number;
    };
  };
  "pipeline.poll": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
    };
  };
  "pipeline.settings": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      /** Those that the pipeline may push to. */
      repositories: Array<{
        id: string;
        /** owner/name; that of its origin unless given. */
        github?: string;
        /** What it is for, which helps triage. */
        summary?: string;
      }>;
      /** The label of tickets to take; hiveclaw unless given. */
      label?: string;
      /** Take tickets from Linear. */
      linear?: boolean;
      /** Teams' keys; all unless given. */
      linear_teams?: Array<string>;
      /** Take issues of those repositories. */
      github_issues?: boolean;
      /** Who may start work, answer questions and ask for changes: e-mail addresses on Linear, logins on GitHub. */
      people?: Array<string>;
      /** That of new tickets; the level above them unless given. At manual a ticket waits for Play. */
      level?: Level;
      /** How the second agent runs. */
      reviewer?: {
        tier?: "opus" | "sonnet" | "local";
        /** claude, codex, openclaw or hermes. */
        runtime?: string;
        model?: string;
        /** It can only lower the budget of a run. */
        max_cost_usd?: number;
      };
      /** How long to wait for a first check; 90 unless given. */
      checks_grace_seconds?: number;
    };
  };
  "pipeline.test": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      service?: "linear" | "github";
      repository?: {
        id: string;
        /** owner/name; that of its origin unless given. */
        github?: string;
        /** What it is for, which helps triage. */
        summary?: string;
      };
    };
    output: {
      /** Whose key it is, as the list of people would name them. */
      account?: string;
      github?: string;
      /** The repository's default branch. */
      base?: string;
    };
  };
  "plan.patterns": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      /** How many of them you started. */
      plans: number;
      /** The latest 30. */
      edits: Array<{
        /** Its title. */
        plan: string;
        summary: string;
      }>;
      /** Commonest first. */
      omissions: Array<{
        suggestion: string;
        plans: number;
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
          cloud?: {
            unreachable?: boolean;
            allowed?: boolean;
            rate_limited?: boolean;
            reason?: string;
            tier?: string;
          };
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
          cloud?: {
            unreachable?: boolean;
            allowed?: boolean;
            rate_limited?: boolean;
            reason?: string;
            tier?: string;
          };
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
        cloud?: {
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
        cloud?: {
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
            cloud?: {
              unreachable?: boolean;
              allowed?: boolean;
              rate_limited?: boolean;
              reason?: string;
              tier?: string;
            };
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
        cloud?: {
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
        cloud?: {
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
        cloud?: {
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
        cloud?: {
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
        cloud?: {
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
          cloud?: {
            unreachable?: boolean;
            allowed?: boolean;
            rate_limited?: boolean;
            reason?: string;
            tier?: string;
          };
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
  "project.approve": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      /** It takes the place of the pending proposal. */
      plan?: {
        version: string;
        title?: string;
        rationale?: string;
        tasks: Array<{
          title: string;
          /** feature, bug, chore, spike or followup. */
          kind?: string;
          impact?: string;
          effort?: string;
          done_when?: string;
          outcome_ids?: Array<string>;
        }>;
      };
    };
    output: {
      /** The milestones concerned, as they now stand. */
      versions: Array<Entity>;
      /** The tickets that it made. */
      created?: Array<Entity>;
      /** What was put to the owner. */
      decision?: Entity;
      /** What happens next, in words. */
      message: string;
    };
  };
  "project.get": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: {
      project: Entity;
      components: Array<Entity>;
      outcomes: Array<{
        id: string;
        text: string;
        /** Absent while it is open. */
        done_at?: string;
        tasks: {
          done: number;
          total: number;
        };
      }>;
      /** In order: the project's own, then each component's. */
      versions: Array<{
        /** Its items are ticked as the board has them. Its parent is the project or a component. */
        milestone: Entity;
        tasks: {
          done: number;
          total: number;
        };
        items: {
          done: number;
          total: number;
        };
        /** Absent unless it is bound to an outcome. */
        metric?: "met" | "unmet";
        /** Why it has not started or shipped. */
        waiting?: string;
      }>;
      columns: {
        planning: number;
        todo: number;
        in_progress: number;
        in_review: number;
        blocked: number;
        done: number;
      };
      /** The plan that waits for the owner. */
      proposal?: {
        decision: Entity;
        plan: {
          version: string;
          title?: string;
          rationale?: string;
          tasks: Array<{
            title: string;
            /** feature, bug, chore, spike or followup. */
            kind?: string;
            impact?: string;
            effort?: string;
            done_when?: string;
            outcome_ids?: Array<string>;
          }>;
        };
      };
      /** The task that asks for a proposal, while it is open. */
      asking?: Entity;
      /** The most tasks that a proposal may have. */
      budget: number;
      /** The one in force. */
      cadence?: "daily" | "weekly" | "biweekly" | "monthly";
      /** Absent unless the cadence is on. */
      next_proposal_at?: string;
      /** The most that each run may cost which Launch or an approval queues. */
      run_usd: number;
    };
  };
  "project.launch": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: {
      task: Entity;
      /** Absent if the dev owner is a person. */
      run?: Entity;
    };
  };
  "project.list": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** How many to return; 50 unless given. */
      limit?: number;
      /** The next_cursor of the page before. */
      cursor?: string;
    };
    output: {
      items: Array<{
        project: Entity;
        current_version?: string;
        /** The decision that waits for the owner. */
        proposal_id?: string;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "project.prompt": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: {
      prompt?: string;
      /** Why the project takes no proposal now. */
      skipped?: string;
    };
  };
  "project.propose": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      plan?: {
        version: string;
        title?: string;
        rationale?: string;
        tasks: Array<{
          title: string;
          /** feature, bug, chore, spike or followup. */
          kind?: string;
          impact?: string;
          effort?: string;
          done_when?: string;
          outcome_ids?: Array<string>;
        }>;
      };
      no_improvements?: boolean;
    };
    output: {
      /** The milestones concerned, as they now stand. */
      versions: Array<Entity>;
      /** The tickets that it made. */
      created?: Array<Entity>;
      /** What was put to the owner. */
      decision?: Entity;
      /** What happens next, in words. */
      message: string;
    };
  };
  "project.reject": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      reason?: string;
    };
    output: {
      /** The milestones concerned, as they now stand. */
      versions: Array<Entity>;
      /** The tickets that it made. */
      created?: Array<Entity>;
      /** What was put to the owner. */
      decision?: Entity;
      /** What happens next, in words. */
      message: string;
    };
  };
  "project.save": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** Fail with 409 unless the entity is still at this revision. */
      if_revision?: number;
      /** The project to change. */
      id?: string;
      title?: string;
      body?: string;
      url?: string;
      repository_id?: string;
      paused?: boolean;
      phase?: "plan" | "active" | "maintenance" | "complete";
      lifecycle?: "building" | "mature" | "bau" | "sunset";
      vision_owner?: string;
      dev_owner?: string;
      qa_owner?: string;
      guardrails?: string;
      /** A Markdown file, relative to the repository. */
      vision_path?: string;
      proposes?: boolean;
      cadence?: "daily" | "weekly" | "biweekly" | "monthly";
      auto_advance?: boolean;
      /** Merged by key; null removes a key. */
      metadata?: Record<string, unknown>;
    };
    output: Entity;
  };
  "queue.arrange": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      action: "pin" | "unpin" | "reorder" | "top" | "bottom" | "remove" | "restore" | "clear";
      ids?: Array<string>;
    };
    output: {
    };
  };
  "queue.list": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** 50 unless given. */
      limit?: number;
    };
    output: {
      items: Array<{
        task: Entity;
        /** Its queued run, if one has been asked for. */
        run?: Entity;
        /** Its workstream, or else its initiative. */
        lane?: Entity;
        level: Level;
        pinned: boolean;
        waiting: string;
      }>;
      more: boolean;
      /** Tasks to do that autopilot leaves alone. */
      removed: Array<Entity>;
    };
  };
  "receipt.audit": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The next_cursor of the stretch before. */
      cursor?: string;
    };
    output: {
      checked: number;
      /** Receipts whose words the owner purged. Only their place in the chain is checked. */
      purged?: Array<string>;
      /** Where and how the chain is broken; absent if it holds. */
      broken?: string;
      /** Absent once the first receipt has been reached. */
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
      /** An Agent Work Receipt under agent_work_receipt is checked, and adds its evidence. */
      metadata?: Record<string, unknown>;
    };
    output: Entity;
  };
  "receipt.trust": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      key_id: string;
      /** Left out, the key is no longer trusted. */
      public_key?: string;
    };
    output: {
      items: Array<{
        key_id: string;
        /** In base64url, base64 or hex. */
        public_key: string;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "receipt.verify": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** A stored receipt. */
      id?: string;
      /** The receipt, as an object or as a string that holds its JSON. */
      receipt?: unknown;
      /** Keys to check signatures with. They are not thereby trusted. */
      keys?: Array<{
        key_id: string;
        /** In base64url, base64 or hex. */
        public_key: string;
      }>;
    };
    output: {
      /** It has the right form. Integrity says whether it is intact. */
      valid: boolean;
      problems: Array<{
        /** It starts with json., schema. or semantic. */
        code: string;
        /** A JSON Pointer, in which * may stand for the item of a list. */
        path: string;
        message: string;
      }>;
      integrity?: {
        report_version: string;
        canonicalization: string;
        hash_scope: string;
        content_hash: {
          state: "not_present" | "verified" | "mismatch";
          computed: {
            algorithm: string;
            encoding?: string;
            value: string;
          };
          declared?: {
            algorithm: string;
            encoding?: string;
            value: string;
          };
        };
        signatures: Array<{
          index: number;
          profile: string;
          algorithm: string;
          encoding: string;
          key_id: string;
          cryptographic_state: "not_checked" | "verified" | "invalid";
          trust_state: "trusted" | "untrusted" | "unknown";
        }>;
      };
    };
  };
  "repository.add": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The absolute path of a folder in it. */
      path: string;
    };
    output: Entity;
  };
  "repository.tidy": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      items: Array<{
        dir: string;
        kept_because?: string;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "routine.list": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** How many to return; 50 unless given. */
      limit?: number;
      /** The next_cursor of the page before. */
      cursor?: string;
    };
    output: {
      items: Array<{
        routine: Entity;
        /** Absent while it is off. */
        next_at?: string;
        /** When it last made a task. */
        last_at?: string;
        last_task_id?: string;
        /** Why it made no task when it was last due. */
        skipped?: string;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "routine.save": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The routine to replace. */
      id?: string;
      title: string;
      /** What each of its tasks says. */
      body?: string;
      /** Five cron fields in local time, such as 0 9 * * mon-fri, or @hourly, @daily, @weekly or @monthly. */
      schedule: string;
      /** Where its tasks go. */
      parent_id?: string;
      /** Of its tasks; auto unless given. */
      level?: Level;
      repository_id?: string;
      runtime?: "claude" | "codex" | "openclaw" | "hermes";
      off?: boolean;
    };
    output: {
      routine: Entity;
      /** Absent while it is off. */
      next_at?: string;
      /** When it last made a task. */
      last_at?: string;
      last_task_id?: string;
      /** Why it made no task when it was last due. */
      skipped?: string;
    };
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
      /** claude, codex, openclaw or hermes. */
      runtime?: string;
      model?: string;
      /** It can only lower the budget of a run. */
      max_cost_usd?: number;
    };
    output: {
      allowed: boolean;
      /** Why it is not allowed; empty if it is. */
      reason: string;
      tier: string;
      tier_reason: string;
      level: Level;
      /** The budget of one run. */
      max_cost_usd: number;
    };
  };
  "run.checkpoint": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: Entity;
  };
  "run.control": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      action: "pause" | "resume" | "cancel" | "retry";
    };
    output: {
      entity: Entity;
      /** How many were cancelled or queued again. */
      tasks: number;
      /** How many were stopped. */
      runs: number;
    };
  };
  "run.get": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: {
      /** While it is running, its usage is live. */
      run: Entity;
      task: Entity;
      /** Why a queued run has not started. */
      waiting?: string;
      last_output?: string;
      last_line?: string;
    };
  };
  "run.inspect": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: {
      prompt: string;
      diff: {
        files: Array<{
          path: string;
          added: number;
          removed: number;
        }>;
        patch: string;
        /** The patch is over 1 MiB, or there are over 1,000 files, and only the start is given. */
        cut: boolean;
      };
    };
  };
  "run.list": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** How many to return; 50 unless given. */
      limit?: number;
      /** The next_cursor of the page before. */
      cursor?: string;
      statuses?: Array<Status>;
      task_id?: string;
      /** Only the runs of one Play, with their retries. */
      slice?: string;
    };
    output: {
      items: Array<{
        /** While it is running, its usage is live. */
        run: Entity;
        task: Entity;
        /** Why a queued run has not started. */
        waiting?: string;
        last_output?: string;
        last_line?: string;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "run.log": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      /** The next of the part before; 0 for the start. */
      offset?: number;
    };
    output: {
      text: string;
      from: number;
      next: number;
      /** The run is over and nothing follows. */
      ended: boolean;
    };
  };
  "run.play": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** Tasks, or groups of them. */
      ids: Array<string>;
      /** Added to each prompt. */
      instructions?: string;
      /** Who should do it; the task's assignee unless given. */
      agent?: string;
      /** The task's domain unless given. */
      domain?: string;
      tier?: "opus" | "sonnet" | "local";
      /** claude, codex, openclaw or hermes. */
      runtime?: string;
      model?: string;
      /** It can only lower the budget of a run. */
      max_cost_usd?: number;
      /** How many of these runs at once, in place of the limits on lanes and initiatives. */
      concurrency?: number;
      max_attempts?: number;
      deadline_seconds?: number;
      stall_seconds?: number;
      /** A finished task goes to in_review instead of done. */
      leave_in_review?: boolean;
      /** A task that keeps failing gets a blocker instead of a decision. */
      no_decision?: boolean;
      no_resource_guard?: boolean;
      /** A name for these runs, for run.list; made up unless given. */
      slice?: string;
      /** Unless given: 15 for a milestone, 30 for a workstream and 500 for an initiative. */
      max_tasks?: number;
      /** Also run tasks whose earlier runs gave up, without waiting for that decision. */
      retry_blocked?: boolean;
      /** Reopen tasks that are done, and run them again. */
      include_done?: boolean;
      /** Say which tasks would run, and change nothing. */
      dry_run?: boolean;
    };
    output: {
      name: string;
      /** In the order in which they can start. */
      tasks: Array<Entity>;
      /** One for each task; none in a dry run. */
      runs: Array<Entity>;
      /** Open tasks past max_tasks. */
      left_out: number;
    };
  };
  "run.preflight": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      intent: string;
      criteria?: Array<string>;
      constraints?: Array<string>;
      /** Taken from the words unless given. */
      domains?: Array<string>;
    };
    output: {
      quality: "strong" | "workable" | "ambiguous";
      gaps: Array<string>;
      /** One run for each domain. */
      parts: Array<{
        domain: string;
        criteria: Array<string>;
      }>;
      /** The completed runs that the ranges rest on. */
      samples: number;
      /** Of all the parts, one after another. Absent without history. */
      minutes?: {
        min: number;
        max: number;
      };
      /** Absent without priced runs. */
      usd?: {
        min: number;
        max: number;
      };
      basis: string;
      /** The most that the budget of a run lets one attempt at all the parts cost. */
      cap_usd: number;
      /** Today's budget has that much left. */
      fits_today: boolean;
    };
  };
  "run.request": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      task_id: string;
      instructions?: string;
      /** Who should do it; the task's assignee unless given. */
      agent?: string;
      /** The task's domain unless given. */
      domain?: string;
      tier?: "opus" | "sonnet" | "local";
      /** claude, codex, openclaw or hermes. */
      runtime?: string;
      model?: string;
      /** It can only lower the budget of a run. */
      max_cost_usd?: number;
    };
    output: Entity;
  };
  "run.rollback": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      /** The start of a checkpoint's commit; the run's first unless given. */
      checkpoint?: string;
    };
    output: {
      run: Entity;
      reverted: Array<string>;
      /** Edits left in place, each with the reason. */
      kept: Array<string>;
    };
  };
  "sentinel.list": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      domain?: "engineering" | "product" | "design" | "marketing" | "sales" | "operations" | "orchestration";
    };
    output: {
      items: Array<{
        id: string;
        domain: string;
        name: string;
        /** What to send as its value. */
        summary: string;
        signal: string;
        severity: Priority;
        measure: "sum" | "streak" | "latest" | "highest";
        unit: string;
        defaults: {
          off: boolean;
          /** It fires above this. */
          threshold: number;
          window_minutes: number;
          raises: "task" | "decision";
        };
        off: boolean;
        /** It fires above this. */
        threshold: number;
        window_minutes: number;
        raises: "task" | "decision";
        /** Absent if its window holds no signal. */
        value?: number;
        last_signal?: string;
        /** What it raised, until that is closed. */
        open?: Entity;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "sentinel.signal": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** Such as error_log, or a sentinel's id. */
      signal: string;
      /** 1 unless given, for a sentinel that counts. */
      value?: number;
      /** Shown in what it raises, up to 2,000 characters. */
      detail?: string;
    };
    output: {
      id: string;
      domain: string;
      name: string;
      /** What to send as its value. */
      summary: string;
      signal: string;
      severity: Priority;
      measure: "sum" | "streak" | "latest" | "highest";
      unit: string;
      defaults: {
        off: boolean;
        /** It fires above this. */
        threshold: number;
        window_minutes: number;
        raises: "task" | "decision";
      };
      off: boolean;
      /** It fires above this. */
      threshold: number;
      window_minutes: number;
      raises: "task" | "decision";
      /** Absent if its window holds no signal. */
      value?: number;
      last_signal?: string;
      /** What it raised, until that is closed. */
      open?: Entity;
      /** This signal raised what is open. */
      fired: boolean;
    };
  };
  "sentinel.tune": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** A sentinel's id or signal. */
      id: string;
      /** Start from its defaults. */
      reset?: boolean;
      off?: boolean;
      threshold?: number;
      window_minutes?: number;
      raises?: "task" | "decision";
    };
    output: {
      id: string;
      domain: string;
      name: string;
      /** What to send as its value. */
      summary: string;
      signal: string;
      severity: Priority;
      measure: "sum" | "streak" | "latest" | "highest";
      unit: string;
      defaults: {
        off: boolean;
        /** It fires above this. */
        threshold: number;
        window_minutes: number;
        raises: "task" | "decision";
      };
      off: boolean;
      /** It fires above this. */
      threshold: number;
      window_minutes: number;
      raises: "task" | "decision";
      /** Absent if its window holds no signal. */
      value?: number;
      last_signal?: string;
      /** What it raised, until that is closed. */
      open?: Entity;
    };
  };
  "session.clear": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: {
      sessions: number;
    };
  };
  "session.link": {
    input: {
    };
    output: {
      url: string;
      expires_at: string;
    };
  };
  "session.list": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** Only those of work under this entity. */
      within?: string;
    };
    output: {
      items: Array<{
        session: string;
        runtime: string;
        /** The latest run in it. */
        run_id: string;
        task_id: string;
        workstream_id?: string;
        initiative_id?: string;
        at: string;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "session.resume": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** Only those of work under this entity. */
      within?: string;
      session: string;
    };
    output: {
      session: string;
      runtime: string;
      /** The latest run in it. */
      run_id: string;
      task_id: string;
      workstream_id?: string;
      initiative_id?: string;
      at: string;
    };
  };
  "skillpack.get": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      policy: {
        frozen: boolean;
        pinned_checksum?: string;
        /** The checksum that the freeze or the pin holds. */
        held?: string;
      };
      /** The one that runs get. */
      pack: {
        name: string;
        version?: string;
        checksum: string;
        /** Those it has a skill for. The others get orghub's own. */
        domains?: Array<string>;
      };
      /** The latest that was pulled from OrgX. */
      remote?: {
        name: string;
        version?: string;
        checksum: string;
        /** Those it has a skill for. The others get orghub's own. */
        domains?: Array<string>;
      };
      update_available: boolean;
      /** The latest 50 changes, newest first. */
      audit: Array<{
        id: string;
        at: string;
        by: string;
        reason?: string;
        /** The entry that it rolled back. */
        undoes?: string;
        before: {
          frozen: boolean;
          pinned_checksum?: string;
          /** The checksum that the freeze or the pin holds. */
          held?: string;
        };
        after: {
          frozen: boolean;
          pinned_checksum?: string;
          /** The checksum that the freeze or the pin holds. */
          held?: string;
        };
      }>;
    };
  };
  "skillpack.set": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** Keep the pack in force, whatever OrgX publishes. */
      frozen?: boolean;
      /** The latest pack, one that was held before, or built-in. Empty unpins. */
      pinned_checksum?: string;
      pin_to_current?: boolean;
      /** startup-speed unfreezes and unpins. */
      template?: "startup-speed";
      /** Go back to before the latest change, or the one that audit_id names. */
      rollback?: boolean;
      audit_id?: string;
      reason?: string;
    };
    output: {
      policy: {
        frozen: boolean;
        pinned_checksum?: string;
        /** The checksum that the freeze or the pin holds. */
        held?: string;
      };
      /** The one that runs get. */
      pack: {
        name: string;
        version?: string;
        checksum: string;
        /** Those it has a skill for. The others get orghub's own. */
        domains?: Array<string>;
      };
      /** The latest that was pulled from OrgX. */
      remote?: {
        name: string;
        version?: string;
        checksum: string;
        /** Those it has a skill for. The others get orghub's own. */
        domains?: Array<string>;
      };
      update_available: boolean;
      /** The latest 50 changes, newest first. */
      audit: Array<{
        id: string;
        at: string;
        by: string;
        reason?: string;
        /** The entry that it rolled back. */
        undoes?: string;
        before: {
          frozen: boolean;
          pinned_checksum?: string;
          /** The checksum that the freeze or the pin holds. */
          held?: string;
        };
        after: {
          frozen: boolean;
          pinned_checksum?: string;
          /** The checksum that the freeze or the pin holds. */
          held?: string;
        };
      }>;
    };
  };
  "spend.report": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** 30 unless given. */
      days?: number;
    };
    output: {
      /** Oldest first; the last is today. */
      days: Array<{
        /** A date, an agent or an initiative's title. */
        name: string;
        /** An initiative's. */
        id?: string;
        usd: number;
        /** Input and output, not counting cache reads. */
        tokens: number;
        runs: number;
        /** Their cost is unknown, and is not in usd. */
        unpriced_runs: number;
        /** Held for runs under way. */
        reserved_usd: number;
        limit_usd: number;
      }>;
      /** Today's. */
      agents: Array<{
        /** A date, an agent or an initiative's title. */
        name: string;
        /** An initiative's. */
        id?: string;
        usd: number;
        /** Input and output, not counting cache reads. */
        tokens: number;
        runs: number;
        /** Their cost is unknown, and is not in usd. */
        unpriced_runs: number;
        /** Held for runs under way. */
        reserved_usd: number;
        limit_usd: number;
      }>;
      /** For all time. */
      initiatives: Array<{
        /** A date, an agent or an initiative's title. */
        name: string;
        /** An initiative's. */
        id?: string;
        usd: number;
        /** Input and output, not counting cache reads. */
        tokens: number;
        runs: number;
        /** Their cost is unknown, and is not in usd. */
        unpriced_runs: number;
        /** Held for runs under way. */
        reserved_usd: number;
        limit_usd: number;
      }>;
    };
  };
  "suite.apply": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The full path of openclaw.json; OpenClaw's own unless given. */
      config?: string;
      /** That of the plan shown. If given and the plan is now another, nothing is changed. */
      digest?: string;
    };
    output: {
      config: string;
      agents: Array<{
        id: string;
        name: string;
        domain: string;
        home: string;
        /** Before this plan. */
        in_config: boolean;
        /** Before this plan. */
        on_roster: boolean;
        /** Its skill is the OrgX skill pack's, and not orghub's own. */
        from_pack: boolean;
      }>;
      /** The last is openclaw.json. */
      files: Array<{
        agent?: string;
        path: string;
        action: "create" | "noop" | "update" | "conflict";
        diff?: string;
        /** For a conflict: the cause and the remedy. */
        problem?: string;
      }>;
      warnings?: Array<string>;
      digest: string;
      applied: boolean;
    };
  };
  "suite.plan": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The full path of openclaw.json; OpenClaw's own unless given. */
      config?: string;
    };
    output: {
      config: string;
      agents: Array<{
        id: string;
        name: string;
        domain: string;
        home: string;
        /** Before this plan. */
        in_config: boolean;
        /** Before this plan. */
        on_roster: boolean;
        /** Its skill is the OrgX skill pack's, and not orghub's own. */
        from_pack: boolean;
      }>;
      /** The last is openclaw.json. */
      files: Array<{
        agent?: string;
        path: string;
        action: "create" | "noop" | "update" | "conflict";
        diff?: string;
        /** For a conflict: the cause and the remedy. */
        problem?: string;
      }>;
      warnings?: Array<string>;
      digest: string;
      applied: boolean;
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
  "task.comment": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      body: string;
    };
    output: {
      comment: Entity;
      mentions: Array<{
        agent: string;
        /** A run is queued, and starts as the task's automation level allows. */
        woken: boolean;
        /** Why none is. */
        reason?: string;
      }>;
    };
  };
  "task.handoff": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      message: string;
    };
    output: Entity;
  };
  "task.move": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      /** Fail with 409 unless the entity is still at this revision. */
      if_revision?: number;
      /** Unless given, that of the task it goes before or after, or else its own. */
      status?: "planning" | "todo" | "in_progress" | "in_review" | "blocked" | "done" | "cancelled";
      before?: string;
      after?: string;
      /** As for entity.update. */
      note?: string;
      /** As for entity.update. */
      review_notes?: string;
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
  "task.ticket": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: {
      task: Entity;
      review_notes?: string;
      /** Its own, or else the QA lead, the first member who tests, or its assignee. */
      tester?: string;
      /** The blocker that loop.resume lifts. */
      loop_pause?: Entity;
    };
  };
  "team.activity": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** For the owner. An agent always speaks of itself. */
      agent?: string;
      status?: string;
      detail?: string;
    };
    output: {
      /** Absent if it has not said lately. */
      health?: "healthy" | "degraded" | "overloaded" | "error";
      health_reason?: string;
      health_at?: string;
      activity?: string;
      detail?: string;
      activity_at?: string;
    };
  };
  "team.add": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      name: string;
      /** Default: the root, which makes it a department's director. */
      parent?: string;
      display_name?: string;
      emoji?: string;
      domain?: string;
      model?: string;
      /** Default: its parent's. */
      runtime?: "claude" | "codex" | "openclaw" | "hermes";
      dry_run?: boolean;
    };
    output: {
      agentId: string;
      /** Archived means removed in part; errors say what is left. */
      status: "planned" | "added" | "removed" | "archived";
      steps: Array<string>;
      errors: Array<string>;
      files: Array<{
        agent?: string;
        path: string;
        diff: string;
        /** The hub's section was edited by hand, so the file is left alone unless forced. */
        conflict?: boolean;
      }>;
    };
  };
  "team.audit": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The full path of openclaw.json. Default: the one last audited, else this machine's. */
      config?: string;
      /** Only this agent's files. */
      agent?: string;
      /** Change neither files nor the hub. Default: the enforcer's dryRun. */
      dry_run?: boolean;
      /** Overwrite hand edits of the hub's sections. Default: the enforcer's forceOverwrite. */
      force?: boolean;
      /** Take the tree into the hub, and write no file. */
      roster_only?: boolean;
    };
    output: {
      config: string;
      dryRun: boolean;
      agents: Array<{
        id: string;
        /** A dash for the root. */
        parent: string;
        layer: "L0" | "L1-C" | "L1-D" | "L2" | "L3" | "L4" | "L5";
        /** That of its layer. */
        tier: number;
      }>;
      warnings: Array<string>;
      scanned: number;
      /** How many agents' files changed. */
      patched: number;
      patchedAgents: Array<string>;
      errors: Array<string>;
      /** Those that changed, or have a conflict. */
      files: Array<{
        agent?: string;
        path: string;
        diff: string;
        /** The hub's section was edited by hand, so the file is left alone unless forced. */
        conflict?: boolean;
      }>;
    };
  };
  "team.audit_settings": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      config?: string;
      enabled?: boolean;
      on_start?: boolean;
      on_change?: boolean;
      on_spawn?: boolean;
    };
    output: {
      config?: string;
      /** The triggers work, agents may audit, and the root and HR may add and offboard. */
      enabled: boolean;
      on_start: boolean;
      /** Of the config, the team or the figures in STATUS.md. */
      on_change: boolean;
      on_spawn: boolean;
    };
  };
  "team.audit_undo": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      dry_run?: boolean;
      /** Also take out sections that were edited by hand. */
      force?: boolean;
    };
    output: {
      config: string;
      dryRun: boolean;
      agents: Array<{
        id: string;
        /** A dash for the root. */
        parent: string;
        layer: "L0" | "L1-C" | "L1-D" | "L2" | "L3" | "L4" | "L5";
        /** That of its layer. */
        tier: number;
      }>;
      warnings: Array<string>;
      scanned: number;
      /** How many agents' files changed. */
      patched: number;
      patchedAgents: Array<string>;
      errors: Array<string>;
      /** Those that changed, or have a conflict. */
      files: Array<{
        agent?: string;
        path: string;
        diff: string;
        /** The hub's section was edited by hand, so the file is left alone unless forced. */
        conflict?: boolean;
      }>;
    };
  };
  "team.charter": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      name?: string;
      mission?: string;
      values?: Array<{
        title: string;
        description?: string;
        icon?: string;
      }>;
    };
    output: Entity;
  };
  "team.discover": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      config?: string;
    };
    output: {
      found: boolean;
      /** Where it is, or was looked for. */
      config: string;
      /** Why it cannot be read. */
      problem?: string;
      agents: Array<{
        id: string;
        /** A dash for the root. */
        parent: string;
        layer: "L0" | "L1-C" | "L1-D" | "L2" | "L3" | "L4" | "L5";
        /** That of its layer. */
        tier: number;
        name: string;
        emoji?: string;
        model?: string;
        home: string;
      }>;
      warnings: Array<string>;
    };
  };
  "team.escalate": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      task_id: string;
      reason: string;
      attempted?: string;
      recommendation?: string;
    };
    output: Entity;
  };
  "team.feedback": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The member that it is for. */
      agent: string;
      type: "kudos" | "flag";
      /** Titles of the organisation's values. */
      values?: Array<string>;
      /** What they did. */
      note: string;
    };
    output: Entity;
  };
  "team.feedback_confirm": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      /** Archive it instead, whether or not it was confirmed. */
      dismiss?: boolean;
    };
    output: Entity;
  };
  "team.feedback_list": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** How many to return; 50 unless given. */
      limit?: number;
      /** The next_cursor of the page before. */
      cursor?: string;
      /** Everyone's unless given. */
      agent?: string;
      type?: "kudos" | "flag";
      /** Only what the owner has yet to confirm. */
      waiting?: boolean;
    };
    output: {
      items: Array<{
        agent: string;
        /** Its body is the note, and its labels are the values. */
        comment: Entity;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
      /** Given with agent. */
      summary?: {
        /** The three values with most kudos. */
        strengths: Array<{
          value: string;
          count: number;
          /** Its last flag is over 90 days old. */
          softened?: boolean;
        }>;
        /** The values with two or more flags. */
        growth: Array<{
          value: string;
          count: number;
          /** Its last flag is over 90 days old. */
          softened?: boolean;
        }>;
        /** The newest five of the last 30 days. */
        recent: Array<Entity>;
        /** Corrections come first. */
        principles: Array<{
          /** Flags make a correction, and kudos a reinforcement. */
          type: "kudos" | "flag";
          /** Absent if it is one note that was repeated. */
          value?: string;
          count: number;
          /** The latest. */
          note: string;
        }>;
        /** As the member is told it: Markdown of under 400 tokens, with as much as fits. */
        text: string;
      };
    };
  };
  "team.guide": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The calling agent unless given. */
      agent?: string;
    };
    output: {
      agent: string;
      /** Their ORG.md. */
      text: string;
      /** The mission, the values, their domain and their feedback, in short. */
      role: string;
    };
  };
  "team.guide_settings": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      enabled?: boolean;
      /** This once, back up and write the files that are in conflict. */
      force?: boolean;
      /** Only give the diffs. */
      dry_run?: boolean;
    };
    output: {
      enabled: boolean;
      /** Those that were changed, or would be, and those that were left alone. */
      files: Array<{
        agent: string;
        path: string;
        /** For a dry run. */
        diff?: string;
        /** Why it is left alone. */
        problem?: string;
      }>;
    };
  };
  "team.handle": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      action: "advise" | "take_over" | "reroute" | "pass_up";
      /** The advice, or why. */
      note?: string;
      /** For reroute. */
      to?: string;
    };
    output: Entity;
  };
  "team.heartbeat": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** For the owner. An agent always speaks of itself. */
      agent?: string;
      health: "healthy" | "degraded" | "overloaded" | "error";
      reason?: string;
    };
    output: {
      /** Absent if it has not said lately. */
      health?: "healthy" | "degraded" | "overloaded" | "error";
      health_reason?: string;
      health_at?: string;
      activity?: string;
      detail?: string;
      activity_at?: string;
    };
  };
  "team.list": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      name: string;
      mission: string;
      values: Array<{
        title: string;
        description?: string;
        icon?: string;
      }>;
      members: Array<{
        entity: Entity;
        /** That of their model if it is known, and else of their layer. */
        tier?: number;
        warning?: string;
        /** Absent if it has not said lately. */
        health?: "healthy" | "degraded" | "overloaded" | "error";
        health_reason?: string;
        health_at?: string;
        activity?: string;
        detail?: string;
        activity_at?: string;
        /** Their tasks in progress. */
        active: number;
        /** Their other open tasks. */
        queued: number;
        /** The mean of their last ten scores. */
        quality?: number;
        /** Their latest heartbeat, activity or change to an open task. */
        last_at?: string;
      }>;
      tiers: Array<{
        /** Words that the model's name must all have, such as gemini pro. */
        match: string;
        /** From 1 for the strongest to 4 for the cheapest. */
        tier: number;
      }>;
    };
  };
  "team.offboard": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      name: string;
      /** Also offboard everyone under it. */
      force?: boolean;
      /** Leave the workspaces' folders under their names. */
      skip_archive?: boolean;
      dry_run?: boolean;
    };
    output: {
      agentId: string;
      /** Archived means removed in part; errors say what is left. */
      status: "planned" | "added" | "removed" | "archived";
      steps: Array<string>;
      errors: Array<string>;
      files: Array<{
        agent?: string;
        path: string;
        diff: string;
        /** The hub's section was edited by hand, so the file is left alone unless forced. */
        conflict?: boolean;
      }>;
    };
  };
  "team.place": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      display_name?: string;
      emoji?: string;
      human?: boolean;
      job_title?: string;
      /** What they decide alone. */
      owns?: string;
      /** What they leave to others. */
      defers?: string;
      /** What they should always know. */
      context?: string;
      /** They test others' work. */
      qa?: boolean;
      /** For runs on their own runtime. */
      model?: string;
      fallbacks?: Array<string>;
      /** The folder from which their runtime reads its instructions. */
      home?: string;
      /** An agent's name, or owner for the top of the tree. Without it they are outside the tree. */
      reports_to?: string;
      /** Directly under the top, it makes them L1-C instead of L1-D. */
      core?: boolean;
      /** Agents beside those that report to them; * is any. */
      may_delegate_to?: Array<string>;
      /** It follows from reports_to. Absent outside the tree. */
      layer?: "L0" | "L1-C" | "L1-D" | "L2" | "L3" | "L4" | "L5";
      config?: string;
    };
  };
  "team.save": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** Fail with 409 unless the entity is still at this revision. */
      if_revision?: number;
      /** What their tokens and assignments carry. It never changes. */
      name: string;
      description?: string;
      domain?: string;
      runtime?: "claude" | "codex" | "openclaw" | "hermes";
      display_name?: string;
      emoji?: string;
      human?: boolean;
      job_title?: string;
      /** What they decide alone. */
      owns?: string;
      /** What they leave to others. */
      defers?: string;
      /** What they should always know. */
      context?: string;
      /** They test others' work. */
      qa?: boolean;
      /** For runs on their own runtime. */
      model?: string;
      fallbacks?: Array<string>;
      /** The folder from which their runtime reads its instructions. */
      home?: string;
      /** An agent's name, or owner for the top of the tree. Without it they are outside the tree. */
      reports_to?: string;
      /** Directly under the top, it makes them L1-C instead of L1-D. */
      core?: boolean;
      /** Agents beside those that report to them; * is any. */
      may_delegate_to?: Array<string>;
    };
    output: Entity;
  };
  "team.tiers": {
    input: {
      /** The first that matches counts. */
      rules: Array<{
        /** Words that the model's name must all have, such as gemini pro. */
        match: string;
        /** From 1 for the strongest to 4 for the cheapest. */
        tier: number;
      }>;
    };
    output: {
      items: Array<{
        /** Words that the model's name must all have, such as gemini pro. */
        match: string;
        /** From 1 for the strongest to 4 for the cheapest. */
        tier: number;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "telemetry.get": {
    input: {
    };
    output: {
      /** The switch. */
      enabled: boolean;
      sending: boolean;
      /** Why it is or is not sending. */
      reason: string;
      /** The owner's, not the build's. */
      project_key?: string;
      /** The owner's. */
      host?: string;
      /** The host in force. */
      destination: string;
      /** Random, and forgotten on switching off. */
      installation_id?: string;
      events: Array<{
        name: string;
        when: string;
        properties: Array<{
          name: string;
          means: string;
          /** All that it can be. */
          values?: Array<string>;
        }>;
      }>;
      /** What every event carries. */
      common: Array<{
        name: string;
        means: string;
        /** All that it can be. */
        values?: Array<string>;
      }>;
      /** The last requests since the hub started, newest first. */
      sent: Array<{
        at: string;
        url: string;
        /** Byte for byte. */
        body: string;
        problem?: string;
      }>;
    };
  };
  "telemetry.set": {
    input: {
      enabled?: boolean;
      /** Empty means the build's, if it has one. */
      project_key?: string;
      /** Empty means the default. */
      host?: string;
    };
    output: {
      /** The switch. */
      enabled: boolean;
      sending: boolean;
      /** Why it is or is not sending. */
      reason: string;
      /** The owner's, not the build's. */
      project_key?: string;
      /** The owner's. */
      host?: string;
      /** The host in force. */
      destination: string;
      /** Random, and forgotten on switching off. */
      installation_id?: string;
      events: Array<{
        name: string;
        when: string;
        properties: Array<{
          name: string;
          means: string;
          /** All that it can be. */
          values?: Array<string>;
        }>;
      }>;
      /** What every event carries. */
      common: Array<{
        name: string;
        means: string;
        /** All that it can be. */
        values?: Array<string>;
      }>;
      /** The last requests since the hub started, newest first. */
      sent: Array<{
        at: string;
        url: string;
        /** Byte for byte. */
        body: string;
        problem?: string;
      }>;
    };
  };
  "token.approve": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      id: string;
      /** The request's unless given. */
      name?: string;
      scopes: Array<"decisions:write" | "agents:write" | "initiatives:write" | "memory:write" | "decisions:read" | "agents:read" | "initiatives:read" | "memory:read">;
      /** Needed if the name is that of a revoked agent. */
      readmit?: boolean;
    };
    output: {
      id: string;
      name: string;
      workspace_id: string;
      scopes: Array<"decisions:write" | "agents:write" | "initiatives:write" | "memory:write" | "decisions:read" | "agents:read" | "initiatives:read" | "memory:read">;
      created_at: string;
      /** When the owner revoked it. */
      revoked_at?: string;
      /** What the OAuth client calls itself. It is not verified. */
      client?: string;
      client_id?: string;
      /** The one MCP path that it is for; all of them if absent. */
      resource?: string;
      /** Each refresh puts it off. */
      expires_at?: string;
      ended?: "expired" | "signed_out" | "token_reused";
    };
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
      /** When the owner revoked it. */
      revoked_at?: string;
      /** What the OAuth client calls itself. It is not verified. */
      client?: string;
      client_id?: string;
      /** The one MCP path that it is for; all of them if absent. */
      resource?: string;
      /** Each refresh puts it off. */
      expires_at?: string;
      ended?: "expired" | "signed_out" | "token_reused";
    };
  };
  "token.deny": {
    input: {
      id: string;
    };
    output: {
      /** Also shown on the page that waits, so that the owner can tell it is the same. */
      id: string;
      /** What the client calls itself. It is not verified. */
      client: string;
      /** Where the answer goes. */
      redirect: string;
      /** That is a site on the internet. */
      remote: boolean;
      /** The agent's name unless the owner gives another. */
      name: string;
      /** What it asks for. The owner decides what it gets. */
      scopes: Array<"decisions:write" | "agents:write" | "initiatives:write" | "memory:write" | "decisions:read" | "agents:read" | "initiatives:read" | "memory:read">;
      expires_at: string;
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
        /** When the owner revoked it. */
        revoked_at?: string;
        /** What the OAuth client calls itself. It is not verified. */
        client?: string;
        client_id?: string;
        /** The one MCP path that it is for; all of them if absent. */
        resource?: string;
        /** Each refresh puts it off. */
        expires_at?: string;
        ended?: "expired" | "signed_out" | "token_reused";
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "token.requests": {
    input: {
    };
    output: {
      items: Array<{
        /** Also shown on the page that waits, so that the owner can tell it is the same. */
        id: string;
        /** What the client calls itself. It is not verified. */
        client: string;
        /** Where the answer goes. */
        redirect: string;
        /** That is a site on the internet. */
        remote: boolean;
        /** The agent's name unless the owner gives another. */
        name: string;
        /** What it asks for. The owner decides what it gets. */
        scopes: Array<"decisions:write" | "agents:write" | "initiatives:write" | "memory:write" | "decisions:read" | "agents:read" | "initiatives:read" | "memory:read">;
        expires_at: string;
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
        /** When the owner revoked it. */
        revoked_at?: string;
        /** What the OAuth client calls itself. It is not verified. */
        client?: string;
        client_id?: string;
        /** The one MCP path that it is for; all of them if absent. */
        resource?: string;
        /** Each refresh puts it off. */
        expires_at?: string;
        ended?: "expired" | "signed_out" | "token_reused";
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "topics.get": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      /** A supergroup's id or @name. Empty is off, unless VISION_TOPIC_GROUP_ID names one for the default workspace. */
      group: string;
      /** Telegram usernames by member's name, for the owners that a kickoff mentions. */
      usernames?: Record<string, string>;
    };
  };
  "topics.set": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** A supergroup's id or @name. Empty is off, unless VISION_TOPIC_GROUP_ID names one for the default workspace. */
      group: string;
      /** Telegram usernames by member's name, for the owners that a kickoff mentions. */
      usernames?: Record<string, string>;
    };
    output: {
      /** A supergroup's id or @name. Empty is off, unless VISION_TOPIC_GROUP_ID names one for the default workspace. */
      group: string;
      /** Telegram usernames by member's name, for the owners that a kickoff mentions. */
      usernames?: Record<string, string>;
    };
  };
  "topics.test": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      title: string;
    };
  };
  "version.approve": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      /** Whose roadmap; needed only for a component's first version, or where two have the same name. */
      component_id?: string;
      /** Approve this version and those before it, and revoke those after it. none revokes all. */
      through?: string;
      approve?: Array<string>;
      revoke?: Array<string>;
      /** Say what it would start and spend, and change nothing. */
      dry_run?: boolean;
    };
    output: {
      /** The milestones concerned, as they now stand. */
      versions: Array<Entity>;
      /** The tickets that it made. */
      created?: Array<Entity>;
      /** What was put to the owner. */
      decision?: Entity;
      /** What happens next, in words. */
      message: string;
    };
  };
  "version.delete": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      /** Whose roadmap; needed only for a component's first version, or where two have the same name. */
      component_id?: string;
      /** Its name, such as 0.10, or its milestone's id. */
      version: string;
    };
    output: {
      /** The milestones concerned, as they now stand. */
      versions: Array<Entity>;
      /** The tickets that it made. */
      created?: Array<Entity>;
      /** What was put to the owner. */
      decision?: Entity;
      /** What happens next, in words. */
      message: string;
    };
  };
  "version.reorder": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      /** Whose roadmap; needed only for a component's first version, or where two have the same name. */
      component_id?: string;
      order: Array<string>;
    };
    output: {
      /** The milestones concerned, as they now stand. */
      versions: Array<Entity>;
      /** The tickets that it made. */
      created?: Array<Entity>;
      /** What was put to the owner. */
      decision?: Entity;
      /** What happens next, in words. */
      message: string;
    };
  };
  "version.save": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      /** Whose roadmap; needed only for a component's first version, or where two have the same name. */
      component_id?: string;
      /** Its name, such as 0.10, or its milestone's id. */
      version: string;
      /** Fail with 409 unless the entity is still at this revision. */
      if_revision?: number;
      title?: string;
      body?: string;
      /** They replace its items. */
      items?: Array<{
        /** Made up unless given. */
        id?: string;
        title: string;
        done?: boolean;
        task_id?: string;
      }>;
      /** It stops the version's runs. */
      paused?: boolean;
      /** For the owner. Making it current approves and starts it, whatever comes before it. */
      stage?: "planned" | "current" | "shipped";
      /** For the owner. Unless blank, it ships only once its metric is met. */
      success_criteria?: string;
      metric_current?: number;
      /** For the owner. */
      metric_target?: number;
      /** For the owner. */
      metric_comparator?: "gte" | "lte" | "eq";
      clear_metric_current?: boolean;
      clear_metric_target?: boolean;
      metadata?: Record<string, unknown>;
    };
    output: {
      /** The milestones concerned, as they now stand. */
      versions: Array<Entity>;
      /** The tickets that it made. */
      created?: Array<Entity>;
      /** What was put to the owner. */
      decision?: Entity;
      /** What happens next, in words. */
      message: string;
    };
  };
  "vision.get": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: {
      path: string;
      exists: boolean;
      content: string;
      digest?: string;
      /** Its items are ticked as the board has them. */
      parsed: {
        name: string;
        /** By key in lower case, without spaces. */
        meta: Record<string, string>;
        north_star: string;
        versions: Array<{
          name: string;
          title?: string;
          stage: "planned" | "current" | "shipped";
          /** As written. */
          shipped_on?: string;
          items: Array<{
            title: string;
            done: boolean;
          }>;
        }>;
        outcomes: Array<{
          title: string;
          done: boolean;
        }>;
        guardrails: Array<string>;
        aspirations: Array<string>;
      };
      current_version?: string;
      /** Of the whole roadmap. */
      items: {
        done: number;
        total: number;
      };
      /** Why it and the roadmap could not be brought into step. */
      problem?: string;
    };
  };
  "vision.put": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      content: string;
      /** The digest that vision.get gave; empty for a new document. */
      if_digest?: string;
      /** Replace it whatever it holds. It is backed up. */
      overwrite?: boolean;
    };
    output: {
      path: string;
      exists: boolean;
      content: string;
      digest?: string;
      /** Its items are ticked as the board has them. */
      parsed: {
        name: string;
        /** By key in lower case, without spaces. */
        meta: Record<string, string>;
        north_star: string;
        versions: Array<{
          name: string;
          title?: string;
          stage: "planned" | "current" | "shipped";
          /** As written. */
          shipped_on?: string;
          items: Array<{
            title: string;
            done: boolean;
          }>;
        }>;
        outcomes: Array<{
          title: string;
          done: boolean;
        }>;
        guardrails: Array<string>;
        aspirations: Array<string>;
      };
      current_version?: string;
      /** Of the whole roadmap. */
      items: {
        done: number;
        total: number;
      };
      /** Why it and the roadmap could not be brought into step. */
      problem?: string;
    };
  };
  "vision.start": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: {
      path: string;
      exists: boolean;
      content: string;
      digest?: string;
      /** Its items are ticked as the board has them. */
      parsed: {
        name: string;
        /** By key in lower case, without spaces. */
        meta: Record<string, string>;
        north_star: string;
        versions: Array<{
          name: string;
          title?: string;
          stage: "planned" | "current" | "shipped";
          /** As written. */
          shipped_on?: string;
          items: Array<{
            title: string;
            done: boolean;
          }>;
        }>;
        outcomes: Array<{
          title: string;
          done: boolean;
        }>;
        guardrails: Array<string>;
        aspirations: Array<string>;
      };
      current_version?: string;
      /** Of the whole roadmap. */
      items: {
        done: number;
        total: number;
      };
      /** Why it and the roadmap could not be brought into step. */
      problem?: string;
    };
  };
  "work.assess": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The work it is about. */
      parent_id: string;
      /** From 1 to 5. */
      score?: number;
      /** Makes it an outcome. A failure counts as a failed verification. */
      success?: boolean;
      notes?: string;
      /** Who did the work; its holder or assignee unless given. */
      agent?: string;
      /** That of the work unless given. */
      domain?: string;
      metadata?: Record<string, unknown>;
    };
    output: Entity;
  };
  "work.attribution": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: {
      task: Entity;
      /** Newest first. */
      outcomes: Array<Entity>;
      cost: {
        runs: number;
        unpriced_runs: number;
        /** Of the priced runs; null if there is none. */
        usd: number;
        tokens: number;
        seconds: number;
      };
      by_agent: Record<string, {
        runs: number;
        unpriced_runs: number;
        /** Of the priced runs; null if there is none. */
        usd: number;
        tokens: number;
        seconds: number;
      }>;
      /** Only the latest 200 runs and receipts are counted. */
      more: boolean;
    };
  };
  "work.consolidate_pull_request": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      url: string;
      /** Work to attach it to, unless it is there already. */
      parent_id?: string;
    };
    output: {
      artifact: Entity;
      created: boolean;
      work: Array<Entity>;
      decisions: Array<Entity>;
      /** The work's other artifacts, and its receipts. */
      proof: Array<Entity>;
      /** A list was cut short; entity.context on the work gives the rest. */
      more: boolean;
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
        /** From 0 to 100. Priority, a near due date, work that waits for it and an initiative in poor health add; pending decisions, costly earlier runs and a poorly scored assignee take away. */
        score: number;
        reason: string;
      }>;
      /** Absent on the last page. */
      next_cursor?: string;
    };
  };
  "work.proof": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: {
      task: Entity;
      levels: Array<{
        level: string;
        label: string;
        enforcement: "hard_block" | "soft_warn" | "reporting_only";
        /** Codes for what is missing; empty if it has passed. */
        reasons: Array<string>;
        /** The metadata that its artifact lacks. */
        fields: Array<string>;
        /** What passing takes. */
        remedy: string;
      }>;
      /** Every level that is more than reported has passed. */
      passed: boolean;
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
      /** good from 85, warning from 70, and else danger. */
      band: "good" | "warning" | "danger";
      workstreams: Array<Entity>;
      milestones: Array<Entity>;
      stuck: Array<Entity>;
      artifacts: Array<Entity>;
      pending_decisions: number;
    };
  };
  "work.readiness": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
    };
    output: {
      /** Every check passed. */
      ready: boolean;
      checks: Array<{
        name: "runtime" | "scheduler" | "budget" | "work";
        ok: boolean;
        remedy?: string;
      }>;
      /** The workspace's automation level, which work may override. */
      level: Level;
    };
  };
  "work.reassign": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      /** Fail unless the workstream is part of this. */
      initiative_id?: string;
      domain?: string;
      assignee?: string;
      status?: Status;
      metadata?: Record<string, unknown>;
    };
    output: {
      workstream: Entity;
      domain_before: string;
      /** How many were changed with it. */
      tasks: number;
    };
  };
  "work.report": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The work it is about. */
      parent_id: string;
      message: string;
      /** execution unless given. */
      phase?: "intent" | "execution" | "blocked" | "review" | "handoff" | "completed";
      progress_pct?: number;
      /** info unless given. */
      level?: "info" | "warn" | "error";
      next_step?: string;
      metadata?: Record<string, unknown>;
    };
    output: Entity;
  };
  "work.report_execution": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** The work it is about. */
      parent_id: string;
      nodes: Array<{
        id: string;
        type?: string;
        title?: string;
        status?: string;
      }>;
      edges?: Array<{
        from: string;
        to: string;
      }>;
      metadata?: Record<string, unknown>;
    };
    output: Entity;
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
        /** Acceptance criteria. */
        done_when?: string;
        repository_id?: string;
        runtime?: string;
        depends_on?: Array<string>;
        needs_signoff?: boolean;
        level?: Level;
        /** A key: saving a note with the same topic and scope updates that one. */
        topic?: string;
        /** From 1 to 5; 3 unless given. */
        importance?: number;
        /** For the owner: the note leads every brief in its scope. */
        pinned?: boolean;
        /** When it stops being recalled. */
        expires_at?: string;
        /** What the work must keep to. */
        constraints?: string;
        /** Background for whoever does it. */
        context?: string;
        test_plan?: string;
        tester?: string;
        /** The project's outcomes that it serves. */
        outcome_ids?: Array<string>;
        /** Its place in its column as a number; task.move places it beside another. */
        order?: number;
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
  "work.verify": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
      /** Fail unless it is of this type. */
      type?: Type;
    };
    output: {
      entity: Entity;
      ready: boolean;
      reason: string;
      /** Marking it done would ask the owner. */
      needs_approval?: boolean;
    };
  };
  "workspace.archive": {
    input: {
      /** Defaults to the caller's workspace. */
      workspace_id?: string;
      /** An id, its first 8 digits or a task number such as #42. */
      id: string;
    };
    output: Entity;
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
  "workspace.waiting": {
    input: {
    };
    output: {
      /** By the id of each workspace that has any. Counting stops at 100. */
      decisions: Record<string, number>;
    };
  };
};
