module.exports = {
  forbidden: [
    {
      name: 'no-cycle',
      comment: 'Imports point one way, those of types too.',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
    {
      name: 'no-cycle-of-packages',
      severity: 'error',
      scope: 'folder',
      from: { path: '^packages/[^/]+$' },
      to: { circular: true },
    },
    {
      name: 'no-path-into-another-package',
      comment: 'Import it by one of the names in the "paths" of tsconfig.base.json.',
      severity: 'error',
      from: { path: '^packages/([^/]+)/' },
      to: { path: '^packages/', pathNot: '^packages/$1/', dependencyTypesNot: ['aliased'] },
    },
  ],
  options: {
    includeOnly: '^packages/[^/]+/src/',
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.base.json' },
  },
};
