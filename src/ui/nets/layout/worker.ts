import { expose } from "comlink";
import { arrange } from "./layered";

expose(arrange);
