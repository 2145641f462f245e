export { matchedRules as GET } from '../../lib/by-path';
