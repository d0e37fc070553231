declare module '*.css' {
  const text: string
  export default text
}

declare module '@deepseek-ai/dsh-client-ui-primitives' {
  export const MarkdownText: import('react').ComponentType<{
    text: string
    labels: { code: { copyLabel: string; copiedLabel: string }; footnotes: string }
  }>
}
