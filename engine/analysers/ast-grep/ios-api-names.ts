interface Deprecation {
  readonly name: string
  /** What the text after the name must look like, where the name alone also belongs to something current. */
  readonly followedBy?: RegExp
  /** Written as `.name`. */
  readonly member?: true
  readonly use: string
}

const CALL = /^\s*\(/
const modifier = (name: string, use: string, followedBy = CALL): Deprecation => ({
  name,
  member: true,
  followedBy,
  use,
})

export const DEPRECATIONS: readonly Deprecation[] = [
  { name: 'NavigationView', use: '`NavigationStack` or `NavigationSplitView`' },
  {
    name: 'NavigationLink',
    followedBy: /^\((?:[^{}]|\{[^{}]*\})*?\b(isActive|selection):/,
    use: '`NavigationLink(value:)` with `navigationDestination`',
  },
  { name: 'ActionSheet', use: '`confirmationDialog`' },
  { name: 'Alert', followedBy: /^\(\s*title:\s*Text/, use: '`alert(_:isPresented:actions:)`' },
  { name: 'MagnificationGesture', use: '`MagnifyGesture`' },
  { name: 'RotationGesture', use: '`RotateGesture`' },
  { name: 'AnimatableModifier', use: '`Animatable` with `ViewModifier`' },
  { name: 'Map', followedBy: /^\(\s*(coordinateRegion|mapRect):/, use: '`Map(position:)`' },
  { name: 'MapMarker', use: '`Marker`' },
  { name: 'MapPin', use: '`Marker`' },
  { name: 'MapAnnotation', followedBy: /^\(\s*coordinate:/, use: '`Annotation`' },
  { name: 'UIScreen', followedBy: /^\.main\b/, use: "the window scene's screen, or the size of the view's container" },
  {
    name: 'UIApplication',
    followedBy: /^\.shared\.(keyWindow|windows|statusBarFrame|statusBarOrientation)\b/,
    use: "the view's `UIWindowScene`",
  },
  { name: 'UIWebView', use: '`WKWebView`' },
  { name: 'UIAlertView', use: '`UIAlertController`' },
  { name: 'UIActionSheet', use: '`UIAlertController`' },
  { name: 'UIMenuController', use: '`UIEditMenuInteraction`' },
  { name: 'UILocalNotification', use: '`UNNotificationRequest`' },
  { name: 'SKStoreReviewController', use: '`AppStore.requestReview(in:)`' },
  { name: 'SKPaymentQueue', use: "StoreKit's `Product.purchase` and `Transaction`" },
  { name: 'traitCollectionDidChange', followedBy: /^\(_ /, use: '`registerForTraitChanges`' },
  modifier('foregroundColor', '`foregroundStyle`'),
  modifier('accentColor', '`tint`'),
  modifier('cornerRadius', '`clipShape(.rect(cornerRadius:))`'),
  modifier('edgesIgnoringSafeArea', '`ignoresSafeArea`'),
  modifier('navigationBarTitle', '`navigationTitle`'),
  modifier('navigationBarItems', '`toolbar`'),
  modifier('navigationBarHidden', '`toolbar(.hidden, for: .navigationBar)`'),
  modifier('navigationViewStyle', '`NavigationStack` or `NavigationSplitView`'),
  modifier('actionSheet', '`confirmationDialog`'),
  modifier('autocapitalization', '`textInputAutocapitalization`'),
  modifier('disableAutocorrection', '`autocorrectionDisabled`'),
  modifier('statusBar', '`statusBarHidden`', /^\(hidden:/),
  modifier('accessibility', '`accessibilityLabel` and its siblings', /^\((label|hint|value|hidden|identifier):/),
  modifier('animation', '`animation(_:value:)`', /^\(\.(default|linear|spring|ease\w+)(\([^()]*\))?\)/),
  modifier(
    'onChange',
    '`onChange(of:)` with a closure of two parameters or none',
    /^\(of:[^{}]*?(\bperform:|\)\s*\{\s*(\[[^\]]*\]\s*)?\(?\w+\)?\s+in\b)/,
  ),
  modifier('presentationMode', 'the `dismiss` environment value', /^\)/),
  modifier('applicationIconBadgeNumber', '`UNUserNotificationCenter.setBadgeCount`', /^/),
  modifier(
    'requestAccess',
    '`requestFullAccessToEvents` or `requestFullAccessToReminders`',
    /^\(to:\s*\.(event|reminder)\b/,
  ),
]

export const IOS_26_NAMES: ReadonlySet<string> = new Set(
  `glassEffect glassEffectID glassEffectUnion glassEffectTransition GlassEffectContainer GlassButtonStyle
  GlassProminentButtonStyle glassProminent backgroundExtensionEffect scrollEdgeEffectStyle scrollEdgeEffectHidden
  tabBarMinimizeBehavior tabViewBottomAccessory tabViewBottomAccessoryPlacement searchToolbarBehavior ToolbarSpacer
  DefaultToolbarItem sharedBackgroundVisibility safeAreaBar navigationSubtitle ConcentricRectangle buttonSizing
  sectionIndexLabel listSectionIndexVisibility listSectionMargins labelReservedIconWidth labelIconToTitleSpacing
  symbolColorRenderingMode symbolVariableValueMode AttributedTextSelection Chart3D SurfacePlot UIGlassEffect
  UIGlassContainerEffect UIBackgroundExtensionView UITabAccessory UICornerConfiguration prominentGlass
  LanguageModelSession SystemLanguageModel Generable SpeechAnalyzer SpeechTranscriber BGContinuedProcessingTask
  BGContinuedProcessingTaskRequest RecognizeDocumentsRequest`.split(/\s+/),
)
