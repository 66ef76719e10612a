'use client'
import { createContext } from 'react'

/** Whether the shell is saying that the view is cut off, which then need not be said again. */
export const CutOffContext = createContext(false)
