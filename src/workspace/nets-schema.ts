import { z } from "zod/mini";

export const netsSchema = z.object({});
