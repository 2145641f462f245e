export { faultOf, parseWithMessages, refuseOnWorkers, show, validate } from './validate';
export {
  addressList,
  callback,
  duration,
  durationAdvice,
  fields,
  LIMIT_ADVICE,
  MAX_LIMIT,
  nearest,
  oneOf,
  preprocess,
  readDuration,
  readLimit,
  readWhole,
  wholeNumber,
} from './values';
