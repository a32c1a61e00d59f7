import { Component, type ReactNode } from "react";

type Props = { fallback: (error: Error) => ReactNode; children: ReactNode };

/** Keeps a failure to render from blanking the page. React itself logs the error. */
export class Boundary extends Component<Props, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    return this.state.error ? this.props.fallback(this.state.error) : this.props.children;
  }
}
