import {
  createContext,
  createElement,
  type ReactNode,
  useContext,
  useEffect,
  useInsertionEffect,
  useMemo,
} from "react";
import { connect, type Doc, type Options } from "../doc.js";
import type { LocalCopy } from "../edits.js";
import { Source } from "./source.js";

export interface ConnectingProps extends Options {
  /** Gets the drafts and copies that were left when the provider closed the document. */
  onUnsaved?: (copies: readonly LocalCopy[]) => void;
}

/** Either what `connect` takes, or a document that is open already and that you close. */
export type DocProviderProps = (ConnectingProps | { doc: Doc<object, unknown> }) & {
  children?: ReactNode;
};

const SourceContext = createContext<Source | undefined>(undefined);

/** Gives its children a document. Only another `url` or `doc` makes a new connection. */
export function DocProvider({ children, ...props }: DocProviderProps): ReactNode {
  const url = "url" in props ? String(props.url) : undefined;
  // Each document has its own record, so that one that is closing never gets the next one's token.
  const { source, latest } = useMemo(() => {
    const latest = { props };
    return { latest, source: sourceOf(latest) };
  }, [url, props.doc]);
  // This runs before any effect of a child can open the document.
  useInsertionEffect(() => {
    latest.props = props;
  });
  useEffect(() => source.subscribe(() => {}), [source]);
  return createElement(SourceContext.Provider, { value: source }, children);
}

export function useSource(): Source {
  const source = useContext(SourceContext);
  if (!source) throw new Error("collabhub's hooks need a <DocProvider> above them");
  return source;
}

function sourceOf(latest: { props: DocProviderProps }): Source {
  const { doc: given } = latest.props;
  if (typeof given !== "string") return new Source({ open: () => given as Doc, close() {} });
  const props = () => latest.props as ConnectingProps;
  return new Source({
    open: () =>
      connect({
        ...props(),
        token() {
          const { token } = props();
          return typeof token === "string" ? token : token();
        },
        onError: (problem) => props().onError?.(problem),
      }),
    close(doc) {
      doc.close();
      if (doc.copies.length) props().onUnsaved?.(doc.copies);
    },
  });
}
