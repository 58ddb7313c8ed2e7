import { type Command, Option } from "commander";
import { readPredicate } from "../../paths/bare/predicate";
import { CRITERION_FAMILIES, type LogicCriterion } from "../../paths/criteria/names";
import { aimsOf, describeAim, rowsMeeting, spellValues, type TruthRow } from "../../paths/requirements/logic";
import { subcommand } from "../flags";

const MOST_WAYS_SHOWN = 12;

function logicCommand(
  text: string,
  { criterion, json }: { criterion: LogicCriterion; json?: boolean },
): void {
  const { clauses, rows } = readPredicate(text);
  const aims = aimsOf(criterion, rows);
  const numberOf = (row: TruthRow): number => rows.indexOf(row) + 1;
  const table = rows.map((row) => ({
    row: numberOf(row),
    values: spellValues(row.values),
    outcome: row.outcome,
  }));
  const requirements = aims.map((aim) => ({
    text: describeAim(aim, (clause) => (clause === undefined ? "p" : `${clauses[clause]}`)),
    ways: aim.ways.map((way) => way.map(numberOf)),
  }));
  const enough = rowsMeeting(aims.filter(({ ways }) => ways.length > 0))
    .map(numberOf)
    .sort((a, b) => a - b);
  const spell = (ways: number[][]): string =>
    ways
      .slice(0, MOST_WAYS_SHOWN)
      .map((way) => (way.length > 1 ? `(${way})` : way))
      .join(", ") + (ways.length > MOST_WAYS_SHOWN ? ", ..." : "");
  const lines = [
    `Row  ${clauses.join(", ")}: p`,
    ...table.map(
      ({ row, values, outcome }) => `${String(row).padStart(3)}  ${values}: ${outcome ? "T" : "F"}`,
    ),
    ...requirements.map(({ text, ways }) => `${text}: ${spell(ways) || "infeasible"}`),
    `These rows are enough: ${enough.join(", ")}`,
  ];
  console.log(json ? JSON.stringify({ clauses, rows: table, requirements, enough }) : lines.join("\n"));
}

export function addLogicCommand(program: Command): void {
  subcommand(program, "logic", "print a bare predicate's truth table, and the rows that a criterion asks for")
    .argument("<predicate>", 'such as "a and (b or not c)"')
    .addOption(
      new Option("--criterion <name>", "a logic criterion").choices(CRITERION_FAMILIES.Logic).default("cacc"),
    )
    .action(logicCommand);
}
