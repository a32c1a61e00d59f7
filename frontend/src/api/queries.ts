import {
  keepPreviousData,
  QueryClient,
  useInfiniteQuery,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { useMemo } from "react";
import { call, type Input, type Operation, type Output } from "./client";
import { slowerIfIdle } from "./idle";

/** Queries under this key are read again whenever the log moves. */
export const liveKey = ["live"];

export function createQueryClient() {
  return new QueryClient({
    // The log says when data is stale, and the hub is local, so being offline is no reason to pause.
    defaultOptions: { queries: { staleTime: Infinity, retry: false, networkMode: "always" } },
  });
}

type Options<Data> = {
  enabled?: boolean;
  keepPrevious?: boolean;
  /** As a function, it polls only while the data says that there is something to watch. */
  pollMillis?: number | ((data: Data) => number | false);
};

/** The result of a reading operation, kept current. */
export function useLive<Name extends Operation>(
  operation: Name,
  input: Input<Name>,
  { enabled, keepPrevious, pollMillis }: Options<Output<Name>> = {},
) {
  return useQuery<Output<Name>>({
    queryKey: [...liveKey, operation, input],
    queryFn: ({ signal }) => call(operation, input, signal),
    enabled,
    refetchInterval: ({ state: { data } }) =>
      typeof pollMillis === "function"
        ? data !== undefined && pollMillis(data)
        : pollMillis && slowerIfIdle(pollMillis),
    refetchOnWindowFocus: pollMillis ? "always" : false,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  });
}

/** Reads everything live again, for a control that must show its own write without waiting for the log. */
export function useRefresh() {
  const client = useQueryClient();
  return () => client.invalidateQueries({ queryKey: liveKey });
}

type Paged =
  "entity.list" | "project.list" | "change.list" | "policy.verdicts" | "run.list" | "team.feedback_list";

/** The items of a paged operation loaded so far, kept current. `loadMore` is set while there are more. */
export function useLivePages<Name extends Paged>(operation: Name, input: Input<Name>) {
  const { data, error, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: [...liveKey, operation, "pages", input],
    queryFn: ({ pageParam, signal }) => call<Paged>(operation, { ...input, cursor: pageParam }, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor || undefined,
  });
  const items = useMemo(
    () => data?.pages.flatMap((page): unknown[] => page.items) as Output<Name>["items"] | undefined,
    [data],
  );
  const loadMore = hasNextPage && !isFetching ? () => void fetchNextPage() : undefined;
  return { items, error, hasMore: hasNextPage, loadMore };
}
