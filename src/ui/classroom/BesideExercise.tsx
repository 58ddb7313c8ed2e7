import { lazy, type ReactNode, Suspense } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";

const Pane = lazy(async () => ({ default: (await import("./ExercisePane")).ExercisePane }));

export function LazyExercisePane(): ReactNode {
  return (
    <Suspense>
      <Pane />
    </Suspense>
  );
}

/** A view, with the exercise to its left if there is one. */
export function BesideExercise({
  hasExercise,
  children,
}: {
  hasExercise: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <Group>
      {hasExercise && (
        <>
          <Panel id="exercise" defaultSize="28%" minSize={300}>
            <LazyExercisePane />
          </Panel>
          <Separator className="separator" aria-label="Resize the exercise" />
        </>
      )}
      <Panel id="workbench" minSize="30%">
        {children}
      </Panel>
    </Group>
  );
}
