// See embed.cjs.

declare module '*.lua' {
  const text: string;
  export default text;
}

declare module '*.css' {
  const text: string;
  export default text;
}

declare module '*.browser' {
  const text: string;
  export default text;
}
