import typescript from "typescript-eslint";

export default [{ ignores: ["out"] }, ...typescript.configs.strict];
